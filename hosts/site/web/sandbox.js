// The one script of a sandboxed frame. The frame has no origin and may load nothing, and the
// worker that it starts inherits both. The page then speaks to that worker directly.

addEventListener(
  "message",
  ({ ports }) => {
    // Chromium starts no module worker where there is no origin, but lets a plain one import.
    const start = `onmessage = ({ ports: [port] }) => (port.onmessage = async ({ data }) => {
      const load = (text) => import(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
      try {
        const [python, worker] = await Promise.all(data.scripts.map(load));
        await worker.serve(port, python, data);
      } catch (error) {
        port.postMessage({ failed: String(error?.message ?? error) });
      }
    })`;
    const worker = new Worker(URL.createObjectURL(new Blob([start], { type: "text/javascript" })));
    worker.onerror = (event) => ports[1].postMessage(event.message ?? "");
    ports[1].onmessage = () => worker.terminate();
    worker.postMessage(null, [ports[0]]);
  },
  { once: true },
);
