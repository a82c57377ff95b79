import { window } from "vscode";

export const log = window.createOutputChannel("SpicyAPI", { log: true });

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
