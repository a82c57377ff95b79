/** The ordered search for the server. Each step goes to the log. */
import * as path from "node:path";
import { workspace } from "vscode";
import { activeEnvironments } from "./environments";
import { log } from "./log";
import { openSetting, SetupError, SHOW_LOGS } from "./notify";
import type { OwnCopy } from "./ownCopy";
import { isInWorkspace, programInEnvironment, programsOnPath, withHome, workspaceFolders } from "./paths";
import { probe } from "./run";
import { launchSetting } from "./settings";

export interface Program {
  path: string;
  /** The workspace holds the program, or its settings could have named it. */
  isWorkspaceChoice: boolean;
}

const NAME = "spicy-lsp";

export async function findServer(ownCopy: OwnCopy): Promise<Program | undefined> {
  return (await bySetting()) ?? (await inEnvironment()) ?? (await onPath()) ?? (await inOwnCopy(ownCopy));
}

async function first(origin: string, files: string[], isWorkspaceChoice = false): Promise<Program | undefined> {
  for (const file of files) {
    if (await probe(origin, file, (version) => version.startsWith(`${NAME} `))) {
      return { path: file, isWorkspaceChoice: isWorkspaceChoice || isInWorkspace(file) };
    }
  }
  if (files.length === 0) {
    log.info(`${origin}: none`);
  }
  return undefined;
}

async function bySetting(): Promise<Program | undefined> {
  const origin = "Setting spicy-lsp.path";
  const { byUser, byWorkspace } = launchSetting("path");
  const value = (workspace.isTrusted && byWorkspace) || byUser;
  if (!value) {
    return first(origin, []);
  }
  const file = withHome(value).replace(/^\$\{workspaceFolder\}/, ".");
  const isAbsolute = path.isAbsolute(file);
  const files = isAbsolute ? [file] : workspaceFolders().map((folder) => path.resolve(folder, file));
  const isWorkspaceChoice = value !== byUser || !isAbsolute || isInWorkspace(file);
  if (isWorkspaceChoice && !workspace.isTrusted) {
    log.info(`${origin}: skipped, because the workspace is not trusted`);
    return undefined;
  }
  const found = await first(origin, [...files, ...programsNamed(file)], isWorkspaceChoice);
  if (!found) {
    const message = `The setting spicy-lsp.path names ${value}, which is not a working spicy-lsp. Correct or clear it.`;
    throw new SetupError(message, { ...openSetting("path"), ...SHOW_LOGS });
  }
  return found;
}

function programsNamed(file: string): string[] {
  return path.basename(file) === file ? programsOnPath(file) : [];
}

async function inEnvironment(): Promise<Program | undefined> {
  const files = (await activeEnvironments()).map((prefix) => programInEnvironment(prefix, NAME));
  return first("Python environment", files, true);
}

function onPath(): Promise<Program | undefined> {
  return first("PATH", programsOnPath(NAME));
}

async function inOwnCopy(ownCopy: OwnCopy): Promise<Program | undefined> {
  const prefix = await ownCopy.current();
  return first("The extension's own copy", prefix ? [programInEnvironment(prefix, NAME)] : []);
}
