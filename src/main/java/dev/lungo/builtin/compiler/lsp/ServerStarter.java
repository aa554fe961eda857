package dev.lungo.builtin.compiler.lsp;

import dev.lungo.builtin.shell.HelperCommand;
import dev.lungo.builtin.shell.HelperFolder;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.ProgramPath;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the installed language servers, and starts them as sandboxed helpers. */
final class ServerStarter {
  /** The variable that lists the folders to search in place of those of {@code PATH}. */
  private static final String FOLDERS = "LUNGO_LSP_PATH";

  /** The sandbox has no network. These keep a server from trying, or from succeeding without it. */
  private static final Map<String, String> OFFLINE =
      Map.of(
          "GOPROXY", "off",
          "CARGO_NET_OFFLINE", "true",
          "RUSTUP_AUTO_INSTALL", "0",
          "npm_config_offline", "true");

  private final Settings settings;
  private final ShellTools shell;
  private @Nullable HelperFolder buildFolder;

  ServerStarter(Settings settings, ShellTools shell) {
    this.settings = settings;
    this.shell = shell;
  }

  /** The servers for a project, the preferred one first, whether they work or not. */
  List<ServerProgram> installed(ServedLanguage language, Path root) {
    Map<String, String> variables = settings.environment();
    String folders = variables.get(FOLDERS);
    return language
        .servers(root, ProgramPath.of(folders == null ? variables : Map.of("PATH", folders)))
        .toList();
  }

  /** Every server may run the project's code: its interpreter, its plugins or its build scripts. */
  ChildProcess start(ServerProgram server, ServedLanguage language, Path root, Turn turn)
      throws IOException, InterruptedException {
    if (!shell.sandbox().confines() && !settings.trusted()) {
      throw new IOException("there is no sandbox, and the project is not trusted (--trust)");
    }
    List<String> words = new ArrayList<>(List.of(server.program().toString()));
    words.addAll(server.arguments());
    Map<String, String> variables = new HashMap<>(OFFLINE);
    List<HelperFolder> folders =
        language instanceof RustLanguage ? List.of(buildFolder()) : List.of();
    folders.forEach(folder -> variables.put("CARGO_TARGET_DIR", folder.output().toString()));
    var command = new HelperCommand(words, root, variables, folders, List.of());
    return shell.helpers().start(command, turn);
  }

  /** Where rust-analyzer builds macros and build scripts. It outlasts a restart. */
  private synchronized HelperFolder buildFolder() throws IOException {
    if (buildFolder == null) {
      buildFolder = shell.helpers().newFolder();
    }
    return buildFolder;
  }
}
