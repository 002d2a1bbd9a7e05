// Runs our Python package under Pyodide. It answers one request at a time, a row at a time.

const FOLDER = new URL("../checker/", import.meta.url);
const addressOf = (name) => new URL(name, FOLDER).href;

async function fetched(name, options) {
  const reply = await fetch(addressOf(name), options);
  if (!reply.ok) throw new Error(`${name}: ${reply.status}`);
  return reply;
}

// An archive's name changes with its contents, so what is kept is never stale.
async function openStore(archives) {
  try {
    const store = await caches.open(FOLDER.href);
    const wanted = archives.map(({ name }) => addressOf(name));
    for (const { url } of await store.keys()) if (!wanted.includes(url)) await store.delete(url);
    return store;
  } catch {
    return null; // over plain HTTP, or in a private window: the browser's own cache is left
  }
}

async function download({ name }, store, count) {
  const kept = await store?.match(addressOf(name));
  const parts = [];
  const counting = new TransformStream({
    transform(part, next) {
      parts.push(part);
      count(part.length);
      next.enqueue(part);
    },
  });
  const { body } = kept ?? (await fetched(name));
  const bytes = await new Response(body.pipeThrough(counting).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  // Only now is it known to be whole. With a full disk it is just not kept.
  if (!kept) await store?.put(addressOf(name), new Response(new Blob(parts))).catch(() => {});
  return bytes;
}

async function start() {
  const { archives, lock } = await (await fetched("manifest.json", { cache: "no-cache" })).json();
  const all = [archives.wasm, archives.libraries, archives.derivation];
  const store = await openStore(all);
  const progress = { loaded: 0, total: all.reduce((sum, { size }) => sum + size, 0) };
  const count = (bytes) => postMessage({ progress: { ...progress, loaded: (progress.loaded += bytes) } });
  count(0);
  const [{ loadPyodide }, { default: createPyodideModule }, wasm, libraries, derivation] = await Promise.all([
    import(addressOf("pyodide/pyodide.js")),
    import(addressOf("pyodide/pyodide.asm.js")),
    ...all.map((archive) => download(archive, store, count)),
  ]);
  // Pyodide takes these two only by address. From here on, this worker can fetch nothing else.
  const inHand = { "pyodide.asm.wasm": wasm, "python_stdlib.zip": libraries };
  self.fetch = async (url) => new Response(inHand[`${url}`.split("/").pop()], { headers: { "Content-Type": "application/wasm" } });
  const pyodide = await loadPyodide({ indexURL: FOLDER.href, lockFileContents: lock, createPyodideModule });
  pyodide.FS.writeFile("/derivation.zip", new Uint8Array(derivation));
  return pyodide.runPython(`
import gc, sys
gc.disable()  # importing makes much, and leaves no garbage
sys.path.insert(0, "/derivation.zip")
from derivation.browser import respond
gc.freeze()
gc.set_threshold(50_000)
gc.enable()
respond`);
}

const started = start();
started.then(
  () => postMessage({ ready: true }),
  (error) => postMessage({ failure: "unloaded", detail: `${error.message}` }),
);

onmessage = async ({ data: request }) => {
  const respond = await started.catch(() => null);
  if (!respond) return;
  try {
    for (const row of respond(JSON.stringify(request))) postMessage({ row: JSON.parse(row) });
    postMessage({ done: true });
  } catch (error) {
    postMessage({ failure: "crashed", detail: `${error.message}`.trim().split("\n").pop() });
  }
};
