/** What happens when the search finds no server. */
import { commands } from "vscode";
import { messageOf } from "./log";
import { notify, openSetting, SHOW_LOGS } from "./notify";
import type { OwnCopy } from "./ownCopy";
import { findPython } from "./python";

export async function offerInstall(ownCopy: OwnCopy): Promise<void> {
  const python = await findPython();
  const install = async () => {
    try {
      if (await ownCopy.install(python)) {
        await commands.executeCommand("spicy-lsp.restart");
      }
    } catch (error) {
      notify("Error", `spicy-lsp could not be installed: ${messageOf(error)}`, { "Try Again": install, ...SHOW_LOGS });
    }
  };
  const isOutdated = await ownCopy.isOutdated();
  const question = isOutdated
    ? "This extension carries another version of the spicy-lsp server. Install it?"
    : "The SpicyAPI checks need the spicy-lsp server. Install it into this extension's own storage?";
  notify("Information", `${question} This runs ${python}, and pip downloads the dependencies.`, {
    Install: install,
    ...openSetting("path"),
  });
}
