// Starts `gvm lsp` when a Standard ML file is first opened.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const [command, ...args] = vscode.workspace.getConfiguration("gvm").get("command");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "sml" }));
  client = new LanguageClient("gvm", "gvm", { command, args }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
