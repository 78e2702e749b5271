// As guard.py, for JavaScript: `node --require guard.cjs SCRIPT ...` for one run, and
// `node --experimental-vm-modules guard.cjs SCRIPT ...` for many.
// Node's own permissions will not do: they follow links out of the copy, and leave sockets open.

const [fs, Module, net, path, url, vm] = ["fs", "module", "net", "path", "url", "vm"].map(require);
const { JANKEN_COPY: COPY, JANKEN_STDIN: STDIN } = process.env;
const { readSync, writeSync, constants } = fs;
const WRITING = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC;
const MODULE_SYNTAX = /^\s*(import\s*[\w{*"']|export\s)|import\.meta|^(?![\s/]).*\bawait\b/m;
const isTheUsers = (file) => file.startsWith(COPY);
let reply = {}, modules;

function refuse() {
  writeSync(2, "PermissionError: refused by the guard");
  process.reallyExit(1);
}

// Where a path leads, even if its last steps are yet to be made.
function realPath(file) {
  if (fs.existsSync(file) || file === path.dirname(file)) return fs.realpathSync.native(file);
  return path.join(realPath(path.dirname(file)), path.basename(file));
}

// Those of the arguments of a function of `fs` that name files which it changes.
function changed(name, [file, second]) {
  const flags = second?.flag ?? second?.flags ?? (/^open(Sync)?$/.test(name) ? second : 0);
  const writes = typeof flags === "string" ? /[wa+]/.test(flags) : flags & WRITING;
  if (/^(writeFile|appendFile|createWrite)/.test(name) || writes) {
    return typeof file === "number" || /^\/dev\/(null|stdout|stderr)$/.test(file) ? [] : [file];
  }
  if (/^(rename|link|symlink)/.test(name)) return [file, second];
  if (/^(copyFile|cp)/.test(name)) return [second];
  return /^(truncate|mk|unlink|rm|[lf]?(chmod|chown|utimes))/.test(name) ? [file] : [];
}

const functionsOf = (owner) => Object.keys(owner).filter((key) => typeof owner[key] === "function");
for (const owner of [fs, fs.promises]) {
  for (const name of functionsOf(owner).filter((key) => /^(?!realpath|exists)[a-z]/.test(key))) {
    owner[name] = new Proxy(owner[name], { apply(original, self, given) {
      for (const file of changed(name, given)) {
        const named = file instanceof URL ? url.fileURLToPath(file) : String(file);
        if (typeof file === "number" || !isTheUsers(realPath(named))) refuse();
        reply.wrote = true;
      }
      if (STDIN && [0, "/dev/stdin"].includes(given[0])) given[0] = STDIN;
      return original.apply(self, given);
    } });
  }
}

for (const name of ["child_process", "dgram", "dns", "dns/promises", "node:sqlite"]) {
  const owner = Module.isBuiltin(name) ? require(name) : {};
  for (const key of functionsOf(owner)) owner[key] = refuse;
}
net.Socket.prototype.connect = net.Server.prototype.listen = refuse;
process.kill = process.dlopen = process.execve = require("worker_threads").Worker = refuse;
Module.syncBuiltinESMExports();

// Node never forgets an ES module that it has loaded, so the user's are loaded here.
async function load(name, importer) {
  const file = Module.createRequire(importer.identifier).resolve(name);
  const text = isTheUsers(file) ? fs.readFileSync(file, "utf8") : "";
  if (file.endsWith(".mjs") || MODULE_SYNTAX.test(text)) {
    const own = { url: url.pathToFileURL(file).href, filename: file, dirname: path.dirname(file) };
    return (modules[file] ??= new vm.SourceTextModule(text, {
      identifier: file,
      initializeImportMeta: (meta) => Object.assign(meta, own),
      importModuleDynamically: evaluate,
    }));
  }
  const value = Module._load(file, null, file === process.argv[1]);
  const exported = { ...value, default: value };
  return new vm.SyntheticModule(Object.keys(exported), function () {
    for (const key in exported) this.setExport(key, exported[key]);
  });
}

async function evaluate(name, importer) {
  const module = await load(name, importer);
  if (module.status === "unlinked") await module.link(load);
  await module.evaluate();
  return module;
}

async function runAgainAndAgain(script, ...rest) {
  const words = [process.execPath, require.resolve(path.resolve(script)), ...rest];
  const [folder, globals] = [process.cwd(), Object.getOwnPropertyDescriptors(globalThis)];
  for (const [name, key] of [["stdout", "out"], ["stderr", "err"]]) {
    const write = (text, _, done) => done(void ("status" in reply || (reply[key] += text)));
    Object.defineProperty(process, name, { value: new (require("stream").Writable)({ write }) });
  }
  process.exit = (status) => {
    reply.status ??= Number(status ?? 0);
    throw new Error("exit");
  };
  while (readSync(0, Buffer.alloc(1))) {
    [reply, modules, process.argv] = [{ out: "", err: "", wrote: false }, {}, [...words]];
    const stdin = fs.createReadStream(STDIN, { fd: fs.openSync(STDIN) });
    Object.defineProperty(process, "stdin", { value: stdin, configurable: true });
    process.on("uncaughtException", () => process.stderr.write("Error") && (reply.status ??= 1));
    evaluate(words[1], { identifier: words[1] });
    await new Promise((resolve) => process.once("beforeExit", resolve)); // all its work is done

    const sources = Object.keys({ ...require.cache, ...modules }).filter(isTheUsers);
    for (const file of sources) delete require.cache[file];
    for (const key of Object.keys(globalThis)) if (!globals[key]) delete globalThis[key];
    Object.defineProperties(globalThis, globals); // an edit may have assigned to `console`
    process.removeAllListeners("uncaughtException").chdir(folder);
    writeSync(1, `${JSON.stringify({ status: 0, sources, ...reply })}\n`);
    await new Promise((resolve) => stdin.close(() => setImmediate(resolve)));
  }
}

if (STDIN) runAgainAndAgain(...process.argv.slice(2));
