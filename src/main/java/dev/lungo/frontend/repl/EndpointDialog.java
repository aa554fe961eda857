package dev.lungo.frontend.repl;

import dev.lungo.agent.Controls;
import dev.lungo.conversation.UsageException;
import dev.lungo.frontend.repl.dialog.Dialog;
import dev.lungo.frontend.repl.dialog.ListPicker;
import dev.lungo.frontend.repl.dialog.TextField;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.EndpointSetup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/**
 * Asks for a provider or a URL, a key and a model, and saves them: on the first run, and for {@code
 * /login}. The key is typed into a field that shows only stars and keeps no history.
 */
final class EndpointDialog {
  private static final String TRY_AGAIN = "Start again";
  private static final String GO_ON = "Name the model myself";

  private final ReplScreen ui;
  private final EndpointSetup endpoints;

  EndpointDialog(ReplScreen ui, EndpointSetup endpoints) {
    this.ui = ui;
    this.endpoints = endpoints;
  }

  /** Throws a {@link UsageException} that says what to set, if the user gives up. */
  void firstRun() throws InterruptedException {
    ui.tell("lungo needs a model to talk to. Esc leaves set-up.", TextStyle.BOLD);
    try {
      boolean saved = false;
      while (!saved) {
        saved = attempt();
      }
    } catch (CancellationException givenUp) {
      throw new UsageException(endpoints.missing().orElse("Set-up was cancelled."), givenUp);
    } catch (IOException failure) {
      throw new UsageException(
          "The settings cannot be saved ("
              + ErrorMessages.describe(failure)
              + "). "
              + endpoints.missing().orElse(""),
          failure);
    }
  }

  /** Changes the endpoint or its key, and returns what to tell the user. */
  String login(Controls controls) throws IOException, InterruptedException {
    try {
      while (true) {
        EndpointSetup.Choice choice = withNewKey(withUrl(askProvider(controls.provider())));
        Optional<String> model =
            askModel(
                choice,
                choice.toString().equals(controls.provider())
                    ? controls.status().model()
                    : endpoints.usualModel(choice));
        if (model.isPresent()) {
          return controls.login(choice, model.get());
        }
      }
    } catch (CancellationException givenUp) {
      return "Nothing was changed.";
    }
  }

  private boolean attempt() throws IOException, InterruptedException {
    Optional<String> named = endpoints.named();
    try {
      EndpointSetup.Choice choice =
          withKey(withUrl(named.isPresent() ? named.get() : askProvider("")));
      Optional<String> model = askModel(choice, "");
      if (model.isPresent()) {
        ui.tell("Saved in " + endpoints.save(choice, model.get()) + ".", TextStyle.DIM);
      }
      return model.isPresent();
    } catch (UsageException wrong) {
      if (named.isPresent()) {
        throw wrong;
      }
      ui.tell(ErrorMessages.describe(wrong), TextStyle.BAD);
      return false;
    }
  }

  /** The provider {@code inUse}, unless that is empty, is offered first. */
  private String askProvider(String inUse) throws InterruptedException {
    List<String> names =
        Stream.concat(Stream.of(inUse), endpoints.providers().stream())
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    return ask(
        new ListPicker<>(
                "Provider, or a server's URL:",
                names,
                name -> label(name) + (name.equals(inUse) ? " (in use)" : ""))
            .harmless()
            .orTyped(typed -> typed));
  }

  private EndpointSetup.Choice withUrl(String provider) throws InterruptedException {
    EndpointSetup.Choice choice = EndpointSetup.Choice.of(provider);
    ui.tell("Endpoint: " + provider, TextStyle.PLAIN);
    return preset(provider).filter(EndpointSetup.Provider::needsUrl).isPresent()
        ? new EndpointSetup.Choice(provider, ask(TextField.of("URL")), "")
        : choice;
  }

  /**
   * Asks for a key if the provider lacks one. For a bare URL it always asks, as only the user knows
   * whether that server needs a key.
   */
  private EndpointSetup.Choice withKey(EndpointSetup.Choice choice) throws InterruptedException {
    boolean needed = endpoints.lacksKey(choice);
    if (!needed && !choice.provider().isEmpty()) {
      return choice;
    }
    String key = ask(TextField.secret(needed ? "API key" : "API key, if it needs one"));
    return new EndpointSetup.Choice(choice.provider(), choice.baseUrl(), key);
  }

  /** Always asks, since the user may have come to replace a key. */
  private EndpointSetup.Choice withNewKey(EndpointSetup.Choice choice) throws InterruptedException {
    boolean needed = endpoints.lacksKey(choice);
    String optional =
        endpoints.hasKey(choice)
            ? "API key (Enter keeps the one that is set)"
            : "API key, if it needs one";
    String key;
    do {
      key = ask(TextField.secret(needed ? "API key" : optional));
    } while (needed && key.isEmpty());
    return new EndpointSetup.Choice(choice.provider(), choice.baseUrl(), key);
  }

  /**
   * Empty if the endpoint did not answer and the user wants to start again.
   *
   * @param usual the model to offer first; empty for the one that the preset suggests
   */
  private Optional<String> askModel(EndpointSetup.Choice choice, String usual)
      throws InterruptedException {
    List<String> models = new ArrayList<>();
    try {
      ui.tell("Asking it for its models…", TextStyle.DIM);
      models.addAll(endpoints.models(choice));
    } catch (IOException failure) {
      ui.tell(ErrorMessages.describe(failure), TextStyle.BAD);
      if (ask(new ListPicker<>("What now?", List.of(TRY_AGAIN, GO_ON), text -> text).harmless())
          .equals(TRY_AGAIN)) {
        return Optional.empty();
      }
    }
    String suggested =
        !usual.isEmpty()
            ? usual
            : preset(choice.provider()).map(EndpointSetup.Provider::suggestedModel).orElse("");
    if (models.remove(suggested) || (models.isEmpty() && !suggested.isEmpty())) {
      models.add(0, suggested);
    }
    return Optional.of(
        ask(new ListPicker<>("Model:", models, name -> name).harmless().orTyped(typed -> typed)));
  }

  /** A provider's title, followed by its name for {@code --provider} if the two differ. */
  private static String label(String name) {
    String title = preset(name).map(EndpointSetup.Provider::title).orElse(name);
    return title.equalsIgnoreCase(name) ? title : title + " (" + name + ")";
  }

  private static Optional<EndpointSetup.Provider> preset(String name) {
    return EndpointSetup.presets().stream().filter(known -> known.name().equals(name)).findFirst();
  }

  private <T> T ask(Dialog<T> dialog) throws InterruptedException {
    return ui.dialogs.ask(dialog).orElseThrow(CancellationException::new);
  }
}
