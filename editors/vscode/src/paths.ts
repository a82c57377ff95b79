import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { workspace } from "vscode";

const IS_WINDOWS = process.platform === "win32";

export function workspaceFolders(): string[] {
  return (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

export function isInWorkspace(file: string): boolean {
  return workspaceFolders().some((folder) => {
    const relative = path.relative(folder, file);
    return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
  });
}

export function withHome(file: string): string {
  return file.replace(/^(~|\$\{userHome\})(?=$|[\\/])/, () => homedir());
}

export function programIn(folder: string, name: string): string {
  return path.join(folder, IS_WINDOWS ? `${name}.exe` : name);
}

export function programInEnvironment(prefix: string, name: string): string {
  return programIn(path.join(prefix, IS_WINDOWS ? "Scripts" : "bin"), name);
}

/** Every match, in order. Relative entries are left out, since they depend on the working directory. */
export function programsOnPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return [...new Set(folders)].map((folder) => programIn(folder, name)).filter((file) => existsSync(file));
}
