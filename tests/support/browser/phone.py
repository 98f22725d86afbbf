"""Stand-ins for what a real phone has, and a headless browser lacks."""

# Safari's keyboard leaves the page's size alone, and changes only the visual viewport.
SHOW_KEYBOARD = """([height, offsetTop]) => {
  for (const [name, value] of Object.entries({ height, offsetTop }))
    Object.defineProperty(visualViewport, name, { value, configurable: true });
  visualViewport.dispatchEvent(new Event("resize"));
}"""
# A browser without a screen grants no lock.
FAKE_WAKE_LOCK = """window.locks = [];
navigator.wakeLock.request = async () => {
  locks.push({ released: false, release() { this.released = true; } });
  return locks.at(-1);
};"""
LOCKS_HELD = "locks.filter((lock) => !lock.released).length"


class Network:
    """Takes a visitor offline. The browser's own switch leaves an open WebSocket alone."""

    def __init__(self, visitor):
        self.context, self.is_down, self.sockets = visitor.page.context, False, []

    @classmethod
    async def of(cls, visitor):
        network = cls(visitor)
        await visitor.page.route_web_socket("**/live", network._carry)
        return network

    async def _carry(self, socket):
        if self.is_down:
            await socket.close()
        else:
            self.sockets += [socket, socket.connect_to_server()]

    async def cut(self):
        self.is_down = True
        await self.context.set_offline(True)
        while self.sockets:
            await self.sockets.pop().close()

    async def restore(self):
        self.is_down = False
        await self.context.set_offline(False)
