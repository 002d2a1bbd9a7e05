// node pack.mjs MODULES PART OUTPUT FOLDER...
// Runs pack.py in Pyodide, since compiled Python suits only the version that compiled it.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";

// Node would print the whole line that failed, which is all of Pyodide.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const [modules, part, output, ...folders] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(modules, "pyodide/pyodide.mjs")));
// Without the columns of each instruction, compiled code is a sixth smaller.
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
for (const root of folders) {
  const place = `/packages/${basename(root)}`;
  pyodide.FS.mkdirTree(place);
  pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root }, place);
}
pyodide.runPython(readFileSync(new URL("pack.py", import.meta.url), "utf8"));
pyodide.globals.get("pack")(part, "/packed.zip");
writeFileSync(output, pyodide.FS.readFile("/packed.zip"));
