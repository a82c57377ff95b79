import { type ConfigurationChangeEvent, workspace } from "vscode";

export const SECTION = "spicy-lsp";
/** These say how to start the server, which does not know them. */
const LAUNCH_SETTINGS = ["path", "python"] as const;

/** Kept apart by who set it, since the workspace is trusted with less than the user. Empty where it is not set. */
export function launchSetting(name: (typeof LAUNCH_SETTINGS)[number]): { byUser: string; byWorkspace: string } {
  const values = workspace.getConfiguration(SECTION).inspect<unknown>(name);
  const text = (value: unknown) => (typeof value === "string" ? value.trim() : "");
  return { byUser: text(values?.globalValue), byWorkspace: text(values?.workspaceValue) };
}

export function needsRestart(change: ConfigurationChangeEvent): boolean {
  return LAUNCH_SETTINGS.some((name) => change.affectsConfiguration(`${SECTION}.${name}`));
}

export function serverSettings(): Record<string, unknown> {
  const all = Object.entries(workspace.getConfiguration().get<object>(SECTION) ?? {});
  return Object.fromEntries(all.filter(([name]) => !LAUNCH_SETTINGS.some((own) => own === name)));
}
