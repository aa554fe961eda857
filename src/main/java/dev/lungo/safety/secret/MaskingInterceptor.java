package dev.lungo.safety.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.json.Json;
import dev.lungo.safety.secret.Secret.Strength;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Hides secrets in the result of every call, and refuses a call that would use a placeholder as if
 * it were the value.
 */
final class MaskingInterceptor implements Interceptor {
  /** The arguments in which the model writes text of its own. */
  private static final List<String> WRITTEN = List.of("content", "new_text", "command", "url");

  /** How many words of a command, or lines of a result, are tried as names of files. */
  private static final int MAX_FILES = 40;

  private final SecretStore store;
  private final SecretMasker masker;
  private final Path root;

  MaskingInterceptor(SecretStore store, Path root) {
    this.root = root;
    this.store = store;
    this.masker = store.masker();
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next)
      throws IOException, InterruptedException {
    store.catchUp(); // A command may remove the file that it prints.
    for (String argument : WRITTEN) {
      invocation.arguments().findValuesAsText(argument).forEach(masker::allowValuesIn);
    }
    Optional<String> placeholder = misusedPlaceholder(invocation);
    if (placeholder.isPresent()) {
      return ToolOutput.notRun(
          "Not run: "
              + placeholder.get()
              + " is not the value, which is hidden from you. It works only in an edit of the file"
              + " that holds it. Have the program load the value itself, or ask the user.");
    }
    ToolOutput output = next.proceed();
    Effect effect = invocation.plannedEffect().orElse(null);
    boolean fileShown = effect instanceof Effect.Run run && learnFromNamedFiles(run);
    if (effect instanceof Effect.Read read && store.holdsVariables(read.path())) {
      fileShown = true;
      if (invocation.call().name().equals("read_file")
          && output.status() == ToolOutput.Status.OK
          && !masker.isRevealed("*")) {
        output = output.withText(namesOnly(read.path()));
      }
    } else if (effect instanceof Effect.Read read) {
      // A part of a file may show a value without its name, and no text shows its file's kind.
      File file = read.path().toFile();
      if (invocation.arguments().size() > 1 || SecretFiles.holdsSettings(file)) {
        store.learnFrom(file);
      }
    } else {
      store.refresh();
    }
    if (effect instanceof Effect.Run run) {
      learnFromMatchedFiles(run.directory(), output.text(), false);
      if (SettingsPasswords.mayBeIn(output.text())) {
        store.learnFromDataFiles();
      }
    } else if (invocation.call().name().equals("search_code")) {
      learnFromMatchedFiles(root, output.text(), true);
    }
    store.emitWarnings();
    return output.withText(
        masker.mask(output.text(), fileShown ? Strength.TRIVIAL : Strength.WEAK));
  }

  /** A placeholder that the call would save, run or send. */
  private Optional<String> misusedPlaceholder(Invocation invocation) {
    PlaceholderNames placeholders = masker.placeholders();
    List<String> given = placeholders.in(Json.write(invocation.arguments()));
    if (given.isEmpty()) {
      return Optional.empty();
    }
    try {
      for (Effect effect : invocation.action().effects()) {
        if (effect instanceof Effect.Edit edit) {
          List<String> added = placeholders.in(edit.path() + "\n" + text(edit, edit.after()));
          if (edit.before() != null) {
            placeholders.in(edit.path() + "\n" + text(edit, edit.before())).forEach(added::remove);
          }
          if (!added.isEmpty()) {
            return Optional.of(added.get(0));
          }
        } else if (effect instanceof Effect.Run || effect instanceof Effect.External) {
          return Optional.of(given.get(0));
        }
      }
    } catch (ToolException | IOException badCall) {
      // The call fails in the same way when it goes on, and that error is masked.
    }
    return Optional.empty();
  }

  private static String text(Effect.Edit edit, byte[] bytes) {
    return new String(bytes, Objects.requireNonNullElse(edit.charset(), UTF_8));
  }

  /**
   * Learns the secrets in the files that a command names, since {@code cut} or {@code jq} prints a
   * value without its name. Returns whether one of them is a file of variables.
   */
  private boolean learnFromNamedFiles(Effect.Run run) {
    boolean variables = false;
    String[] words = run.command().split("[\\s\"'<>|;&()=]+", MAX_FILES);
    for (String word : words) {
      File file = store.resolve(run.directory(), word);
      variables |= SecretFiles.kind(file.getName()).orElse(null) == SecretFiles.Kind.VARIABLES;
      store.learnFrom(file);
    }
    return variables;
  }

  /**
   * Learns the secrets in the data files that a search lists, since a line that matches may have
   * its name on the line before. A file's name stands before a colon, or else is a heading.
   */
  private void learnFromMatchedFiles(Path directory, String result, boolean headings) {
    result
        .lines()
        .filter(line -> headings || line.contains(":"))
        .map(line -> line.split(":", 2)[0])
        .filter(
            name -> name.contains(".") && !name.contains(" ") && !SecretFiles.isSourceCode(name))
        .distinct()
        .limit(MAX_FILES)
        .forEach(name -> store.learnFrom(store.resolve(directory, name)));
  }

  private String namesOnly(Path file) throws IOException {
    String shown =
        TextFile.read(file)
            .orElse("")
            .lines()
            .map(store::nameOnly)
            .collect(Collectors.joining("\n"));
    return shown
        + "\n[Values are hidden from you. Programs that load this file get the real ones.]";
  }
}
