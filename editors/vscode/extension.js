// Starts `gvm lsp` when a Standard ML file is first opened, and `gvm debug` on demand.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

const THIS_FILE = { type: "gvm", request: "launch", name: "This file", program: "${file}" };

function createDebugAdapterDescriptor(session) {
  const [command, ...args] = vscode.workspace.getConfiguration("gvm").get("debugCommand");
  const cwd = session.workspaceFolder?.uri.fsPath;
  return new vscode.DebugAdapterExecutable(command, args, { cwd });
}

// With no launch.json, the configuration is empty.
function resolveDebugConfiguration(folder, configuration) {
  return configuration.request ? configuration : { ...configuration, ...THIS_FILE };
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("gvm", { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider("gvm", { resolveDebugConfiguration }),
  );
  const [command, ...args] = vscode.workspace.getConfiguration("gvm").get("command");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "sml" }));
  client = new LanguageClient("gvm", "gvm", { command, args }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
