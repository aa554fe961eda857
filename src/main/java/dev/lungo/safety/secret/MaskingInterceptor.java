package dev.lungo.safety.secret;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextFile;
import dev.lungo.safety.secret.Secret.Strength;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;

/** Hides secrets in the result of every call. */
final class MaskingInterceptor implements Interceptor {
  private final SecretStore store;

  MaskingInterceptor(SecretStore store) {
    this.store = store;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next)
      throws IOException, InterruptedException {
    store.catchUp(); // A command may remove the file that it prints.
    String command = invocation.arguments().path("command").asText();
    Optional<String> placeholder = store.masker().placeholderIn(command);
    if (placeholder.isPresent()) {
      return ToolOutput.notRun(
          "Not run: "
              + placeholder.get()
              + " is not the value, which is hidden from you. Have the command load the variable itself.");
    }
    ToolOutput output = next.proceed();
    Effect effect = invocation.plannedEffect().orElse(null);
    boolean fileShown = command.contains(".env");
    if (effect instanceof Effect.Read read && store.holdsVariables(read.path())) {
      fileShown = true;
      if (invocation.call().name().equals("read_file")
          && output.status() == ToolOutput.Status.OK
          && !store.isRevealed("*")) {
        output = output.withText(namesOnly(read.path()));
      }
    } else if (!(effect instanceof Effect.Read)) {
      store.refresh();
    }
    store.emitWarnings();
    return output.withText(
        store.masker().mask(output.text(), fileShown ? Strength.TRIVIAL : Strength.WEAK));
  }

  private String namesOnly(Path file) throws IOException {
    return TextFile.read(file)
            .orElse("")
            .lines()
            .map(line -> isRevealed(line) ? line : SecretFiles.nameOnly(line))
            .collect(Collectors.joining("\n"))
        + "\n[Values are hidden from you. Programs that load this file get the real ones.]";
  }

  private boolean isRevealed(String line) {
    return store.isRevealed(line.split("=", 2)[0].replaceFirst("^\\s*export\\s", "").strip());
  }
}
