"""A page from another origin, calling with the headers that `@connectrpc/connect-web` sends."""

from aiohttp import web
from aiohttp.test_utils import TestServer as Site

from tests.support.gateways import another_gateway

CALL = """async ([url, token]) => {
  const headers = {
    "content-type": "application/json", "connect-protocol-version": "1", "connect-timeout-ms": "60000",
    authorization: `Bearer ${token}`, traceparent: `00-${"1".repeat(32)}-${"2".repeat(16)}-01`, tracestate: "a=b",
  };
  const asked = fetch(`${url}/inktable.v1.PlayerService/RefreshToken`, { method: "POST", headers, body: "{}" });
  return asked.then((reply) => reply.json()).then((body) => body.code ?? body.player.name, () => "blocked");
}"""


async def test_a_browser_lets_a_listed_origin_call_and_no_other(server, guest, browser, held, tmp_path):
    async def blank(request):
        return web.Response(text="<title>A platform</title>", content_type="text/html")

    app = web.Application()
    app.router.add_get("/", blank)
    port, token = (await held(Site(app, host="127.0.0.1"))).port, (await guest("Ana")).token
    gateway = await held(another_gateway(server, tmp_path, cors_origins=f"http://game-night.test:{port}"))
    page = await (await held(await browser.new_context())).new_page()

    await page.goto(f"http://game-night.test:{port}/")
    assert [await page.evaluate(CALL, [gateway.url, each]) for each in (token, "x")] == ["Ana", "unauthenticated"]
    await page.goto(f"http://127.0.0.1:{port}/")
    assert await page.evaluate(CALL, [gateway.url, token]) == "blocked"
