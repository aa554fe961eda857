package dev.lungo.builtin.shell;

import dev.lungo.builtin.shell.ShellDefinition.Kind;
import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.ProgramPath;
import dev.lungo.platform.process.Shell;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The functions that the user's shell gets from its start-up files, such as {@code nvm} and {@code
 * sdk}. Those files can take seconds to run, so they run only when a command needs such a function,
 * once, and with the same access as that command.
 */
final class StartUpFunctions {
  private static final int TIMEOUT_SECONDS = 20;

  /** How each version manager is set up in bash. This also serves those who use zsh or fish. */
  private static final Map<String, String> MANAGERS =
      Map.of(
          "nvm", ". \"${NVM_DIR:-$HOME/.nvm}/nvm.sh\" --no-use",
          "sdk", ". \"${SDKMAN_DIR:-$HOME/.sdkman}/bin/sdkman-init.sh\"",
          "rvm", ". \"${rvm_path:-$HOME/.rvm}/scripts/rvm\"",
          "conda", "eval \"$(\"${CONDA_EXE:-conda}\" shell.bash hook)\"",
          "mamba", "eval \"$(\"${MAMBA_EXE:-mamba}\" shell hook -s bash)\"",
          "micromamba", "eval \"$(\"${MAMBA_EXE:-micromamba}\" shell hook -s bash)\"",
          "pyenv", "eval \"$(pyenv init - --no-rehash bash)\"",
          "rbenv", "eval \"$(rbenv init - --no-rehash bash)\"",
          "mise", "eval \"$(mise activate bash)\"");

  private static final Set<String> BUILT_IN =
      Set.of(
          """
          alias bg break builtin case cd command continue declare dirs disown done echo esac eval \
          exec exit export false fg fi for function getopts hash jobs kill let local mapfile popd \
          printf pushd pwd read readarray readonly return select set shift shopt source test trap \
          true type typeset ulimit umask unalias unset wait"""
              .split(" ", -1));

  /**
   * Takes what the user's start-up files define, and drops what they print. The profile comes
   * second, since it may replace the shell with another.
   */
  private static final String LOADING =
      """
      lungo_dump='{ declare -p; declare -f; } >&3'
      shopt -s extglob
      eval "$("$BASH" -ic "$lungo_dump; declare -F %1$s || { . ~/.bash_profile || . ~/.profile; $lungo_dump; }" \\
        3>&1 >/dev/null 87>&- | grep -v '^declare -[a-zA-Z-]* \\(BASH\\|IFS\\|lungo_\\)')"
      declare -F %1$s || %2$s
      """;

  private final HostShell host;
  private final Map<String, ShellChanges> loaded = new ConcurrentHashMap<>();

  StartUpFunctions(HostShell host) {
    this.host = host;
  }

  /** The names in a command that may be such functions, and that {@code state} does not have. */
  List<String> neededBy(CommandWords words, ShellState state) {
    Set<String> names = new LinkedHashSet<>(words.programs());
    if (words.asksAboutPrograms()) {
      MANAGERS.keySet().stream().filter(words::has).forEach(names::add);
    }
    names.removeIf(
        name ->
            BUILT_IN.contains(name)
                || !name.matches("[A-Za-z][\\w-]*")
                || (isProgram(name, state) && !words.switchesWith(name))
                || state.hasFunction(name)
                || isExported(name)
                || (!isManager(name) && words.mayAddPrograms()));
    return List.copyOf(names);
  }

  boolean isManager(String name) {
    return MANAGERS.containsKey(name);
  }

  /** Whether the user's environment has a function of this name. */
  boolean isExported(String name) {
    return host.environment().containsKey("BASH_FUNC_" + name + "%%")
        || host.environment().containsKey("BASH_FUNC_" + name + "()");
  }

  /**
   * A function with the other functions and the variables that were defined beside it; nothing if
   * there is no such function.
   *
   * @param shells gives the command's shell, with some setup
   * @param confined whether that shell is in the sandbox; what it reports is never used outside
   */
  List<ShellDefinition> load(
      String name,
      Function<String, Shell> shells,
      boolean confined,
      Predicate<ShellDefinition> isSecret,
      Cancellation cancellation)
      throws IOException {
    // All other names share one run of the start-up files.
    String manager = isManager(name) ? name : "lungo_none";
    ShellChanges changes = loaded.get(manager + confined);
    if (changes == null) {
      changes = new ShellChanges();
      Shell.Running running =
          shells
              .apply(changes.setup())
              .start(
                  LOADING.formatted(manager, MANAGERS.getOrDefault(name, ":")),
                  Path.of("/"),
                  changes.around(OutputStream.nullOutputStream()));
      CountDownLatch ended = new CountDownLatch(1);
      running.exit().thenRun(ended::countDown);
      try {
        cancellation.interruptibly(() -> ended.await(TIMEOUT_SECONDS, TimeUnit.SECONDS));
      } catch (InterruptedException cancelled) {
        throw new InterruptedIOException("cancelled before the command began");
      } finally {
        running.stop();
      }
      loaded.put(manager + confined, changes);
    }
    return select(name, changes, isSecret);
  }

  /** Leaves out what would override a program or one of the user's variables. */
  private List<ShellDefinition> select(
      String name, ShellChanges changes, Predicate<ShellDefinition> isSecret) {
    List<ShellDefinition> all = changes.list();
    ShellDefinition wanted =
        all.stream()
            .filter(one -> one.kind() == Kind.FUNCTION && one.name().equals(name))
            .findFirst()
            .orElse(null);
    if (wanted == null) {
      return List.of();
    }
    List<ShellDefinition> chosen = new ArrayList<>();
    StringBuilder morePath = new StringBuilder();
    for (ShellDefinition one : all) {
      if (one.key().equals("PATH")) {
        ProgramPath.of(Map.of("PATH", one.text())).folders().stream()
            .filter(folder -> !host.path().contains(folder))
            .map(folder -> Shell.quote(":" + folder))
            .forEach(
                add ->
                    morePath.append("[[ :$PATH: == *" + add + ":* ]] || PATH=$PATH" + add + "\n"));
      } else if (!one.equals(wanted)
          && !changes.existedBefore(one.key())
          && !one.text().isEmpty()
          && !isSecret.test(one)
          && !(one.isFunction()
              && (BUILT_IN.contains(one.name()) || host.find(one.name()).isPresent()))) {
        chosen.add(one);
      }
    }
    chosen.add(new ShellDefinition(Kind.FUNCTION, name, morePath + wanted.text()));
    return chosen;
  }

  private boolean isProgram(String name, ShellState state) {
    Map<String, String> path = state.path();
    return ProgramPath.of(path.isEmpty() ? host.environment() : path).find(name).isPresent();
  }
}
