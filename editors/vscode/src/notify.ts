/** Pop-ups that carry their next step as a button. */
import { commands, window } from "vscode";

export type Buttons = Record<string, () => unknown>;

export const SHOW_LOGS: Buttons = { "Show Logs": () => commands.executeCommand("spicy-lsp.showLogs") };

export function openSetting(name: string): Buttons {
  return { "Open Settings": () => commands.executeCommand("workbench.action.openSettings", `spicy-lsp.${name}`) };
}

/** Returns at once, since a pop-up may stay unanswered for ever. */
export function notify(level: "Error" | "Warning" | "Information", message: string, buttons: Buttons = {}): void {
  // Paths come from the workspace, and VS Code makes a link, even to a command, of `[text](target)`.
  const plain = message.replaceAll("](", "] (");
  void window[`show${level}Message`](plain, ...Object.keys(buttons)).then((title) => title && buttons[title]?.());
}

/** Something that keeps the server from starting, and that the user can mend. */
export class SetupError extends Error {
  constructor(
    message: string,
    readonly buttons: Buttons,
  ) {
    super(message);
  }
}
