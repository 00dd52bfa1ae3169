// Starts `starnote lsp` when a .star file is opened. Every feature comes from that server.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = vscode.workspace.getConfiguration("starnotation").get("command");
  const server = { command, args: ["lsp"] };
  client = new LanguageClient("starnotation", "Star Notation", server, {
    documentSelector: [{ language: "star" }],
    initializationOptions: { pictures: true },
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `"${command} lsp" did not start. Install starnotation with its editor extra, ` +
        "or give the path of starnote in the setting starnotation.command.",
    );
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
