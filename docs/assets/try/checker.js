// The page's one worker. A new request stops the one before it.

export class Failure extends Error {
  constructor(kind, detail = "") {
    super(detail);
    this.kind = kind;
  }
}

let worker, ready, running;

function end(failure) {
  worker?.terminate();
  worker = ready = null;
  running?.reject(failure);
  running = null;
}

function receive({ data }) {
  if (data.failure) end(new Failure(data.failure, data.detail));
  else if (data.progress) running?.onProgress(data.progress);
  else if (data.row) running.onRow(data.row);
  else if (data.ready) {
    ready = true;
    begin();
  } else {
    running.resolve();
    running = null;
  }
}

function begin() {
  running.onReady();
  worker.postMessage(running.request);
}

export const stop = () => end(new Failure("stopped"));

// `listeners` are onProgress, onReady and onRow.
export function ask(request, listeners) {
  // Python cannot be interrupted, but a download can go on for the new request.
  if (running && ready) stop();
  running?.reject(new Failure("stopped"));
  return new Promise((resolve, reject) => {
    running = { request, resolve, reject, ...listeners };
    if (ready) return begin();
    if (worker) return;
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = receive;
    worker.onerror = ({ message }) => end(new Failure("unloaded", message));
  });
}
