/** The catalog's source and age in the status bar, while Python is being edited. */
import { Disposable, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";
import type { Status } from "./protocol";

type Shown = Status | "starting" | "stopped" | "not installed";

export class StatusItem {
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Right);
  private shown: Shown = "starting";
  private readonly resources: Disposable;

  constructor() {
    this.item.name = "SpicyAPI";
    const clock = setInterval(() => this.draw(), 60_000);
    const focus = window.onDidChangeActiveTextEditor(() => this.draw());
    // This also fires when a document's language is changed.
    const language = workspace.onDidOpenTextDocument(() => this.draw());
    this.resources = Disposable.from(this.item, focus, language, new Disposable(() => clearInterval(clock)));
  }

  show(shown: Shown): void {
    this.shown = shown;
    this.draw();
  }

  dispose(): void {
    this.resources.dispose();
  }

  private draw(): void {
    const { item, shown } = this;
    let needsAttention: boolean;
    if (typeof shown === "string") {
      needsAttention = shown !== "starting";
      item.text = `$(${needsAttention ? "warning" : "loading~spin"}) SpicyAPI: ${shown}`;
      item.tooltip = needsAttention ? "Calls are not being checked. Click to start the server." : undefined;
      item.command = needsAttention ? "spicy-lsp.restart" : "spicy-lsp.showLogs";
    } else {
      needsAttention = shown.keyRejected;
      const summary = shown.keyRejected ? "key rejected" : `${shown.source}, ${age(shown.fetched)}`;
      item.text = `$(${shown.problem ? "warning" : "flame"}) SpicyAPI: ${summary}`;
      const notes = [describe(shown), shown.offline && "Offline: SPICY_LSP_OFFLINE is set.", shown.problem];
      item.tooltip = notes.filter(Boolean).join("\n");
      item.command = { title: "Show Commands", command: "workbench.action.quickOpen", arguments: [">SpicyAPI: "] };
    }
    item.backgroundColor = needsAttention ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    if (window.activeTextEditor?.document.languageId === "python" || window.activeNotebookEditor) {
      item.show();
    } else {
      item.hide();
    }
  }
}

function describe(status: Status): string {
  return `${status.models} chat models, from the ${status.source} catalog of ${status.date}.`;
}

function age(fetched: number): string {
  const minutes = Math.max(0, Math.floor((Date.now() / 1000 - fetched) / 60));
  if (minutes < 120) {
    return `${minutes} min old`;
  }
  return minutes < 2880 ? `${Math.floor(minutes / 60)} h old` : `${Math.floor(minutes / 1440)} days old`;
}
