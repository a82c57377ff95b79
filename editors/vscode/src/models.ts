/** The catalog as a list to pick from. */
import { env, type QuickPickItem, Range, type Selection, type TextDocument, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { notify } from "./notify";
import { type Model, ModelsRequest } from "./protocol";

const STRING = /(["'])(?:\\.|(?!\1)[^\\])*\1/g;
const ID_CHARACTERS = /^[\w./:@-]*$/;
const tokens = new Intl.NumberFormat("en");

export async function browseModels(client: LanguageClient): Promise<void> {
  const editor = window.activeTextEditor;
  const models = await client.sendRequest(ModelsRequest, {});
  const catalog = models[0]?.catalog;
  const picked = await window.showQuickPick(models.map(item), {
    title: catalog && `SpicyAPI models, from the ${catalog.source} catalog of ${catalog.date}`,
    placeHolder: "Type part of an ID, or an input kind such as video",
    matchOnDetail: true,
  });
  if (!picked) {
    return;
  }
  if (editor && editor.document.uri.scheme !== "output") {
    await editor.edit((builder) => {
      for (const selection of editor.selections) {
        builder.replace(...insertion(editor.document, selection, picked.label));
      }
    });
  } else {
    await env.clipboard.writeText(picked.label);
    notify("Information", `Copied ${picked.label}.`);
  }
}

function item(model: Model): QuickPickItem {
  const facts = [
    !model.available && "unavailable",
    model.context_length && `${tokens.format(model.context_length)} context`,
    model.max_output_tokens && `${tokens.format(model.max_output_tokens)} output`,
    model.input.join(", "),
  ];
  return { label: model.id, description: model.price_label, detail: facts.filter(Boolean).join(" · ") };
}

/** In Python, the ID replaces the one that the cursor is in, and gets quotes outside a string. */
function insertion(document: TextDocument, selection: Selection, id: string): [Range, string] {
  if (document.languageId !== "python") {
    return [selection, id];
  }
  const { line, character } = selection.start;
  for (const match of document.lineAt(line).text.matchAll(STRING)) {
    const inside = new Range(line, match.index + 1, line, match.index + match[0].length - 1);
    if (match.index < character && inside.contains(selection)) {
      return [ID_CHARACTERS.test(document.getText(inside)) ? inside : selection, id];
    }
  }
  return [selection, JSON.stringify(id)];
}
