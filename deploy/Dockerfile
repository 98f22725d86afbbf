# One image for every service. From the repository's root: docker build -f deploy/Dockerfile -t inktable .

FROM node:24-trixie-slim AS node

FROM python:3.13-slim-trixie AS build
# The wheel's build hook compiles the gateway's kernel, and builds the web app.
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev
ENV INKTABLE_KERNEL=compiled
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /source
COPY requirements/runtime.txt requirements/
RUN python -m venv /opt/inktable && /opt/inktable/bin/pip install --no-cache-dir -r requirements/runtime.txt
COPY . .
RUN /opt/inktable/bin/pip install --no-cache-dir --no-deps . && /opt/inktable/bin/pip check

FROM python:3.13-slim-trixie
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin inktable
COPY --from=build /opt/inktable /opt/inktable
ENV PATH=/opt/inktable/bin:$PATH INKTABLE_KERNEL=compiled
# This fails the build, and not a rollout, if the kernel does not load without the compiler's libraries.
RUN python -B -c "import inktable_gateway.kernel"
# The user is given by number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8080 9090 50051
CMD ["inktable", "--help"]
