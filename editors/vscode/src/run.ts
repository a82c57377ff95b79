/** How the extension starts programs. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { workspace } from "vscode";
import { log, messageOf } from "./log";
import { isInWorkspace } from "./paths";

const PROBE_MILLISECONDS = 30_000;

/** Outside the workspace, where Python would import its files and pyenv would obey its `.python-version`. */
export function processOptions(key?: string): { cwd: string; env: NodeJS.ProcessEnv } {
  return { cwd: homedir(), env: { ...process.env, SPICY_API_KEY: key } };
}

/** Resolves to the standard output, or rejects with the last line that the program wrote. */
export function run(
  program: string,
  args: string[],
  limits: { timeout?: number; signal?: AbortSignal },
): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { ...processOptions(), ...limits, windowsHide: true }, (error, stdout, stderr) => {
      if (!error) {
        return resolve(stdout.trim());
      }
      log.warn(`${program} ${args.join(" ")}\n${stdout}${stderr}`.trim());
      const reason = (stderr.trim() || stdout.trim() || error.message.trim()).split("\n").at(-1);
      reject(new Error(error.killed ? "it did not finish in time" : reason));
    });
  });
}

/** Whether the program may be run and `accepts` its `--version`. The log says why not. */
export async function probe(origin: string, program: string, accepts: (version: string) => boolean): Promise<boolean> {
  const verdict = (text: string, isUsable = false) => {
    log.info(`${origin}: ${program}: ${text}`);
    return isUsable;
  };
  if (!existsSync(program)) {
    return verdict("not there");
  }
  if (!workspace.isTrusted && isInWorkspace(program)) {
    return verdict("skipped, because the workspace is not trusted");
  }
  try {
    const version = await run(program, ["--version"], { timeout: PROBE_MILLISECONDS });
    return accepts(version) ? verdict(`found ${version}`, true) : verdict(`not usable: ${version || "no version"}`);
  } catch (error) {
    return verdict(`does not run: ${messageOf(error)}`);
  }
}
