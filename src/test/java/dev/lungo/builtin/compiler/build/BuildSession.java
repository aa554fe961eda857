package dev.lungo.builtin.compiler.build;

import dev.lungo.agent.AllSettings;
import dev.lungo.builtin.shell.CommandPermissions;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.provider.Providers;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.safety.sandbox.network.NetworkPolicy;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The part of an agent that learns builds, for one session. */
final class BuildSession implements AutoCloseable {
  final Builds builds;
  private final Path root;
  private final ShellTools shell;
  private final Permissions permissions;
  private final Turn turn = new Turn(new Transcript(), event -> {}, text -> text);

  BuildSession(Project project) throws IOException {
    this(project.root, project.environment);
  }

  BuildSession(Path root, Map<String, String> environment) throws IOException {
    this.root = root;
    var settings = new Settings(AllSettings.CATALOG, root, root, environment, List.of());
    var workspace = new Workspace(root, List.of());
    var notices = new Notices(text -> {});
    var model = new ScriptedModel();
    var secrets = new Secrets(settings, workspace, notices);
    var providers = new Providers(settings, model, notices);
    shell =
        new ShellTools(
            settings,
            workspace,
            providers,
            secrets,
            new Parsers(settings.directories().cache()),
            this::network,
            notices);
    permissions =
        new Permissions(
            settings,
            workspace,
            shell.sandbox(),
            secrets,
            new Parsers(settings.directories().cache()),
            List.of(),
            name -> model,
            request -> {
              throw new AssertionError("Learning asked the user.");
            },
            notices);
    shell.follow(
        new CommandPermissions(
            permissions::onlyReads, permissions::couldAllow, permissions::allowsUnasked));
    builds = new Builds(settings, workspace, shell);
  }

  /** The build of a path, for a call that may run the project's code. */
  JvmBuild of(String path) {
    return builds.of(root.resolve(path), true, turn).join();
  }

  ToolOutput run(String command) {
    return shell.run(command, Effect.Reach.SANDBOX, Duration.ofMinutes(5), turn);
  }

  private NetworkPolicy network() {
    return permissions.network();
  }

  @Override
  public void close() {
    permissions.close();
    shell.close();
  }
}
