package dev.lungo.repl;

import dev.lungo.agent.Endpoints;
import dev.lungo.conversation.Failures;
import dev.lungo.conversation.UsageException;
import dev.lungo.repl.dialog.Dialog;
import dev.lungo.repl.dialog.Field;
import dev.lungo.repl.dialog.Picker;
import dev.lungo.repl.text.Ink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** The first run: asks for a provider or a URL, a key and a model, and saves them. */
final class Setup {
  private static final String TRY_AGAIN = "Start again";
  private static final String GO_ON = "Name the model myself";

  private final Ui ui;
  private final Endpoints endpoints;

  Setup(Ui ui, Endpoints endpoints) {
    this.ui = ui;
    this.endpoints = endpoints;
  }

  /** Throws a {@link UsageException} that says what to set, if the user gives up. */
  void run() throws InterruptedException {
    ui.tell("lungo needs a model to talk to. Esc leaves set-up.", Ink.BOLD);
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
              + Failures.describe(failure)
              + "). "
              + endpoints.missing().orElse(""),
          failure);
    }
  }

  private boolean attempt() throws IOException, InterruptedException {
    Optional<String> named = endpoints.named();
    try {
      Endpoints.Choice choice = withKey(withUrl(named.isPresent() ? named.get() : askProvider()));
      Optional<String> model = askModel(choice);
      if (model.isPresent()) {
        ui.tell("Saved in " + endpoints.save(choice, model.get()) + ".", Ink.DIM);
      }
      return model.isPresent();
    } catch (UsageException wrong) {
      if (named.isPresent()) {
        throw wrong;
      }
      ui.tell(Failures.describe(wrong), Ink.BAD);
      return false;
    }
  }

  private String askProvider() throws InterruptedException {
    List<String> names = Endpoints.presets().stream().map(Endpoints.Provider::name).toList();

    return ask(
        new Picker<>("Provider, or a server's URL:", names, Setup::label).orTyped(typed -> typed));
  }

  private Endpoints.Choice withUrl(String provider) throws InterruptedException {
    Endpoints.Choice choice = Endpoints.Choice.of(provider);
    ui.tell("Endpoint: " + provider, Ink.PLAIN);
    return preset(provider).filter(Endpoints.Provider::needsUrl).isPresent()
        ? new Endpoints.Choice(provider, ask(Field.of("URL")), "")
        : choice;
  }

  /** Only its own user knows whether a server at a bare URL wants a key. */
  private Endpoints.Choice withKey(Endpoints.Choice choice) throws InterruptedException {
    boolean needed = endpoints.lacksKey(choice);
    if (!needed && !choice.provider().isEmpty()) {
      return choice;
    }
    String key = ask(Field.secret(needed ? "API key" : "API key, if it needs one"));
    return new Endpoints.Choice(choice.provider(), choice.baseUrl(), key);
  }

  /** Empty if the endpoint did not answer and the user wants to start again. */
  private Optional<String> askModel(Endpoints.Choice choice) throws InterruptedException {
    List<String> models = new ArrayList<>();
    try {
      ui.tell("Asking it for its models…", Ink.DIM);
      models.addAll(endpoints.models(choice));
    } catch (IOException failure) {
      ui.tell(Failures.describe(failure), Ink.BAD);
      if (ask(new Picker<>("What now?", List.of(TRY_AGAIN, GO_ON), text -> text))
          .equals(TRY_AGAIN)) {
        return Optional.empty();
      }
    }
    String suggested = preset(choice.provider()).map(Endpoints.Provider::suggestedModel).orElse("");
    if (models.remove(suggested) || (models.isEmpty() && !suggested.isEmpty())) {
      models.add(0, suggested);
    }
    return Optional.of(ask(new Picker<>("Model:", models, name -> name).orTyped(typed -> typed)));
  }

  /** A provider's title, and the name that {@code --provider} takes if that is another. */
  private static String label(String name) {
    String title = preset(name).map(Endpoints.Provider::title).orElse(name);
    return title.equalsIgnoreCase(name) ? title : title + " (" + name + ")";
  }

  private static Optional<Endpoints.Provider> preset(String name) {
    return Endpoints.presets().stream().filter(known -> known.name().equals(name)).findFirst();
  }

  private <T> T ask(Dialog<T> dialog) throws InterruptedException {
    return ui.dialogs.ask(dialog).orElseThrow(CancellationException::new);
  }
}
