/** The active Python environment, with or without Microsoft's Python extension. */
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Disposable, type Event, extensions, type Uri, workspace } from "vscode";
import { log, messageOf } from "./log";
import { workspaceFolders } from "./paths";

const PATIENCE_MILLISECONDS = 15_000;

interface Environments {
  getActiveEnvironmentPath(resource?: Uri): unknown;
  resolveEnvironment(environment: unknown): Promise<{ executable: { sysPrefix?: string } } | undefined>;
  onDidChangeActiveEnvironmentPath: Event<unknown>;
}

async function pythonExtension(): Promise<Environments | undefined> {
  try {
    const api = await extensions.getExtension<{ environments?: Environments }>("ms-python.python")?.activate();
    return api?.environments;
  } catch (error) {
    log.warn(`The Python extension did not start: ${messageOf(error)}`);
    return undefined;
  }
}

async function selectedPrefixes(): Promise<(string | undefined)[]> {
  const api = await pythonExtension();
  const selected = (workspace.workspaceFolders ?? [undefined]).map(async (folder) => {
    const environment = await api?.resolveEnvironment(api.getActiveEnvironmentPath(folder?.uri));
    return environment?.executable.sysPrefix;
  });
  return (await Promise.allSettled(selected)).map((one) => (one.status === "fulfilled" ? one.value : undefined));
}

/** Their prefixes, the likeliest first. None in an untrusted workspace, whose settings can select one. */
export async function activeEnvironments(): Promise<string[]> {
  if (!workspace.isTrusted) {
    log.info("Python environment: skipped, because the workspace is not trusted");
    return [];
  }
  const prefixes = [
    ...(await Promise.race([selectedPrefixes(), sleep(PATIENCE_MILLISECONDS, [])])),
    process.env.VIRTUAL_ENV,
    process.env.CONDA_PREFIX,
    ...workspaceFolders().map((folder) => path.join(folder, ".venv")),
  ];
  return [...new Set(prefixes.filter((prefix): prefix is string => !!prefix))];
}

export async function watchEnvironment(listener: () => void, disposables: Disposable[]): Promise<void> {
  (await pythonExtension())?.onDidChangeActiveEnvironmentPath(listener, undefined, disposables);
}
