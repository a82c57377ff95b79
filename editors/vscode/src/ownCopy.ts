/** The carried wheel, installed into a virtual environment in the extension's storage. */
import { createHash } from "node:crypto";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import { type ExtensionContext, ProgressLocation, window } from "vscode";
import { log, messageOf } from "./log";
import { programInEnvironment } from "./paths";
import { run } from "./run";

interface Receipt {
  folder: string;
  /** Of the wheel, since two builds can share a version number. */
  digest: string;
}

export class OwnCopy {
  private readonly storage: string;
  private readonly receiptFile: string;

  constructor(private readonly context: ExtensionContext) {
    this.storage = context.globalStorageUri.fsPath;
    this.receiptFile = path.join(this.storage, "installed.json");
  }

  /** The environment's prefix, if it holds the wheel that this build carries. */
  async current(): Promise<string | undefined> {
    const receipt = await this.receipt();
    return receipt?.digest === (await this.wheel()).digest ? path.join(this.storage, receipt.folder) : undefined;
  }

  async isOutdated(): Promise<boolean> {
    return !!(await this.receipt()) && !(await this.current());
  }

  /** False if the user cancels. */
  async install(python: string): Promise<boolean> {
    const options = { location: ProgressLocation.Notification, title: "Installing spicy-lsp", cancellable: true };
    return window.withProgress(options, async (_, cancellation) => {
      const abort = new AbortController();
      cancellation.onCancellationRequested(() => abort.abort());
      await fs.mkdir(this.storage, { recursive: true });
      // A new folder each time, so that two windows never write to the same one.
      const prefix = await fs.mkdtemp(path.join(this.storage, "server-"));
      try {
        await this.fill(prefix, python, abort.signal);
        return true;
      } catch (error) {
        await remove(prefix);
        if (abort.signal.aborted) {
          return false;
        }
        throw error;
      }
    });
  }

  private async fill(prefix: string, python: string, signal: AbortSignal): Promise<void> {
    const { file, digest } = await this.wheel();
    log.info(`Installing ${path.basename(file)} into ${prefix} with ${python}`);
    await run(python, ["-I", "-m", "venv", prefix], { signal }).catch(() => {
      throw new Error(`${python} cannot make a virtual environment. On Debian and Ubuntu, install python3-venv.`);
    });
    const pip = ["-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check", file];
    const output = await run(programInEnvironment(prefix, "python"), pip, { signal }).catch((error) => {
      throw new Error(`pip failed (${messageOf(error)}). Check the network and pip's settings.`);
    });
    log.info(output);
    const previous = await this.receipt();
    await fs.writeFile(this.receiptFile, JSON.stringify({ folder: path.basename(prefix), digest } satisfies Receipt));
    // Another window may have just installed the same wheel, and be running it.
    if (previous && previous.digest !== digest) {
      await remove(path.join(this.storage, previous.folder));
    }
  }

  private async receipt(): Promise<Receipt | undefined> {
    try {
      const receipt: Receipt = JSON.parse(await fs.readFile(this.receiptFile, "utf8"));
      return /^server-\w+$/.test(receipt.folder) ? receipt : undefined;
    } catch {
      return undefined;
    }
  }

  private async wheel(): Promise<{ file: string; digest: string }> {
    const folder = this.context.asAbsolutePath("dist");
    const name = (await fs.readdir(folder)).find((entry) => entry.endsWith(".whl"));
    if (!name) {
      throw new Error("this build of the extension carries no wheel");
    }
    const file = path.join(folder, name);
    const content = await fs.readFile(file);
    return { file, digest: createHash("sha256").update(content).digest("hex") };
  }
}

/** Windows refuses while a program in the folder runs. */
function remove(folder: string): Promise<void> {
  return fs.rm(folder, { recursive: true, force: true }).catch(() => log.warn(`${folder} could not be removed`));
}
