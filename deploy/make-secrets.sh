#!/bin/sh
# Writes whichever secrets are missing into deploy/secrets, or the folder given. It replaces none.
set -eu
umask 077
cd "${1:-$(dirname "$0")/secrets}"

# NATS would read a password that starts with a digit as a number.
secret() {
    [ ! -s "$1" ] || return 0
    value=$(openssl rand -hex 32)
    printf 'k%s' "$value" >"$1"
    echo "Wrote $PWD/$1"
}

# certificate NAME DAYS EXTENSIONS SIGNER...
certificate() {
    name=$1 days=$2 extensions=$3
    shift 3
    [ ! -s "$name.crt" ] || return 0
    openssl ecparam -name prime256v1 -genkey -noout -out "$name.key"
    printf '%s\n' "subjectKeyIdentifier=hash" "authorityKeyIdentifier=keyid" "$extensions" >"$name.ext"
    said=$(openssl req -new -key "$name.key" -subj "/CN=inktable-$name" |
        openssl x509 -req -sha256 -days "$days" -set_serial "0x$(openssl rand -hex 16)" -extfile "$name.ext" \
            -out "$name.crt" "$@" 2>&1) || { echo "$said" >&2; exit 1; }
    rm "$name.ext"
    echo "Wrote $PWD/$name.crt"
}

# server NAME USES HOSTS. Loopback is for `kubectl port-forward`.
server() {
    certificate "$1" 1825 "keyUsage=critical,digitalSignature
extendedKeyUsage=$2
subjectAltName=$3,DNS:localhost,IP:127.0.0.1" -CA ca.crt -CAkey ca.key
}

secret signing-key
touch other-signing-keys
secret nats-password
secret redis-password
secret grafana-password

certificate ca 7300 "basicConstraints=critical,CA:TRUE
keyUsage=critical,keyCertSign" -signkey ca.key
server nats serverAuth,clientAuth DNS:nats-0.nats,DNS:nats-1.nats,DNS:nats-2.nats
server redis serverAuth DNS:redis

cat >compose.env <<END
INKTABLE_SIGNING_KEY=$(cat signing-key)
INKTABLE_OTHER_SIGNING_KEYS="$(cat other-signing-keys)"
NATS_PASSWORD=$(cat nats-password)
REDIS_PASSWORD=$(cat redis-password)
GRAFANA_PASSWORD=$(cat grafana-password)
END
