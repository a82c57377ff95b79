import { type ConfigurationChangeEvent, workspace } from "vscode";

export const SECTION = "spicy-lsp";
/** These say how to start the server, which does not know them. */
const LAUNCH_SETTINGS = ["path", "python"] as const;

export function launchSetting(name: (typeof LAUNCH_SETTINGS)[number]): { value: string; isFromWorkspace: boolean } {
  const section = workspace.getConfiguration(SECTION);
  const value = section.get<unknown>(name);
  return {
    value: typeof value === "string" ? value.trim() : "",
    isFromWorkspace: section.inspect(name)?.workspaceValue !== undefined,
  };
}

export function needsRestart(change: ConfigurationChangeEvent): boolean {
  return LAUNCH_SETTINGS.some((name) => change.affectsConfiguration(`${SECTION}.${name}`));
}

export function serverSettings(): Record<string, unknown> {
  const all = Object.entries(workspace.getConfiguration().get<object>(SECTION) ?? {});
  return Object.fromEntries(all.filter(([name]) => !LAUNCH_SETTINGS.some((own) => own === name)));
}
