// A socket that reconnects, whether it is closed or merely falls silent, until it is ended.

const SILENCE_MS = 6000;
const RETRY_MS = 400;

export function link(path, { opened = () => {}, received, lost = () => {} }) {
  let socket, timer;

  function expectMore() {
    clearTimeout(timer);
    timer = setTimeout(drop, SILENCE_MS);
  }

  function end() {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function drop() {
    end();
    timer = setTimeout(connect, RETRY_MS);
    lost();
  }

  function connect() {
    socket = new WebSocket(new URL(path, location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = opened;
    socket.onclose = drop;
    socket.onmessage = ({ data }) => {
      expectMore();
      received(data);
    };
    expectMore();
  }

  function send(text) {
    const open = socket.readyState === WebSocket.OPEN;
    if (open) socket.send(text);
    return open;
  }

  connect();
  return { send, end };
}
