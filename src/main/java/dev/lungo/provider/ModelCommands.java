package dev.lungo.provider;

import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.SlashCommand.Choice;
import dev.lungo.conversation.SlashCommand.Option;
import dev.lungo.conversation.SlashCommand.Reply;
import dev.lungo.conversation.SlashCommand.Text;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.model.ModelException;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.EndpointKeys;
import dev.lungo.provider.endpoint.EndpointSettings;
import dev.lungo.provider.endpoint.ProviderProfile;
import dev.lungo.provider.endpoint.SavedKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * {@code /model}, {@code /reasoning}, {@code /logout} and the last step of {@code /login}. A switch
 * takes effect at once, also if it then cannot be saved for later runs.
 *
 * @param source reads the settings from disk again
 */
record ModelCommands(ModelSelection selection, Supplier<Settings> source) {
  private static final String SAVE = "(?i)(^|\\s)(--)?save(\\s|$)";
  private static final String SERVERS_LEVEL = "default";

  List<SlashCommand> all() {
    return List.of(
        new SlashCommand(
            "model",
            "[PROVIDER] [NAME] [--save]",
            "Switch to another model",
            false,
            this::showOrSetModel,
            this::pickModel),
        new SlashCommand(
                "reasoning",
                "[LEVEL] [--save]",
                "Choose how hard the model thinks",
                false,
                this::showOrSetLevel,
                this::pickLevel)
            .replaceable(),
        new SlashCommand(
                "logout", "[PROVIDER]", "Delete a key that /login saved", false, this::logout)
            .replaceable());
  }

  /** Saves what the user has set up as the default, switches to it, and says so. */
  String login(EndpointSetup.Choice choice, String model) throws IOException {
    Settings before = source.get();
    EndpointSettings chosen = new EndpointSetup(before).resolve(choice);
    Endpoint.ApiKey key = EndpointSetup.typedKey(choice);
    boolean newKey = !key.value().isEmpty();
    String keySaved = "";
    if (newKey) {
      keySaved = " The key is in " + new SavedKeys(before).save(chosen, key.value()) + ".";
      selection.useKey(chosen, key);
    }
    selection.use(chosen, model);
    SavedDefaults defaults = new SavedDefaults(before);
    Text reply =
        saving(
            nowAsking(),
            () ->
                savedModel(
                    newKey ? defaults.endpoint(chosen, true, model) : defaults.model(chosen, model),
                    source.get()));
    Endpoint.ApiKey later = new EndpointSetup(source.get()).resolve(choice).key();
    return !newKey || later.value().equals(key.value())
        ? reply.text() + keySaved
        : reply.text()
            + " In later runs the key from "
            + later.origin()
            + " overrides this one, until you remove it.";
  }

  private Reply logout(String name, Turn turn) throws IOException {
    Settings fresh = source.get();
    EndpointSettings target =
        name.isEmpty()
            ? selection.endpoint()
            : new EndpointSetup(fresh).resolve(EndpointSetup.Choice.of(name));
    boolean deleted = new SavedKeys(fresh).delete(target);
    Endpoint.ApiKey left = target.key();
    return new Text(
        (deleted ? "Deleted the key for " : "/login has saved no key for ")
            + target.name()
            + (deleted && target.url.isSameAs(selection.endpoint().url)
                ? ". This run goes on using it."
                : ".")
            + (left.value().isEmpty() ? "" : " There is one from " + left.origin() + "."));
  }

  /** Saves something, and returns what to tell the user. */
  private interface Saver {
    String save() throws IOException;
  }

  private static Text saving(String switched, Saver saver) {
    try {
      return new Text(switched + " " + saver.save());
    } catch (IOException | UsageException failure) {
      return new Text(
          switched + " That holds only for this run: " + ErrorMessages.describe(failure), true);
    }
  }

  private Reply showOrSetModel(String arguments, Turn turn) throws IOException {
    String name = arguments.replaceFirst(SAVE, " ").strip();
    if (arguments.isEmpty()) {
      return new Text(inUse() + " To switch: /model NAME, or /model PROVIDER NAME.");
    } else if (!name.isEmpty()) {
      selection.use(name);
    }
    return name.equals(arguments)
        ? new Text(nowAsking() + " /model --save keeps it for later runs.")
        : saving(nowAsking(), this::saveModel);
  }

  private Reply pickModel(String arguments, Turn turn) throws IOException, InterruptedException {
    if (!arguments.isEmpty() || !(selection.current().model() instanceof ModelClient client)) {
      return showOrSetModel(arguments, turn);
    }
    List<Option> options = new ArrayList<>();
    String unlisted = "";
    try {
      EndpointSettings here = selection.endpoint();
      for (String name : client.models(turn.cancellation())) {
        Option option = modelOption(name, () -> selection.use(here, name));
        options.add(name.equals(client.name()) ? 0 : options.size(), option);
      }
    } catch (ModelException failure) {
      unlisted = " Its models cannot be listed: " + failure.getMessage();
    }
    for (ProviderProfile profile : ProviderProfile.all(selection.settings()).values()) {
      Optional<SettingValue> model = profile.find(EndpointKeys.MODEL);
      if (model.isPresent() && !profile.name.equals(client.endpoint().name())) {
        String name = profile.name + " " + model.get().text();
        options.add(modelOption(name, () -> selection.use(name)));
      }
    }
    return options.isEmpty()
        ? new Text(inUse() + unlisted + " To switch: /model NAME, or /model PROVIDER NAME.")
        : new Choice(inUse() + unlisted, options);
  }

  private Option modelOption(String label, Runnable use) {
    return option(label, use, this::nowAsking, this::saveModel);
  }

  /** An option that leads to the question of how long it should hold, and only then switches. */
  private static Option option(String label, Runnable use, Supplier<String> report, Saver saver) {
    List<Option> spans =
        List.of(
            new Option(
                "For this run",
                (none, turn) -> {
                  use.run();
                  return new Text(report.get());
                }),
            new Option(
                "From now on (save it)",
                (none, turn) -> {
                  use.run();
                  return saving(report.get(), saver);
                }));
    return new Option(label, (none, turn) -> new Choice("Use it for how long?", spans));
  }

  private String saveModel() throws IOException {
    Settings fresh = source.get();
    EndpointSettings chosen =
        selection
            .endpointUnder(fresh)
            .orElseThrow(
                () -> new UsageException("The settings now name another endpoint. /reload first."));
    Path file = new SavedDefaults(fresh).model(chosen, selection.current().model().name());
    return savedModel(file, source.get());
  }

  /** Says where the model was saved, and what will keep a later run from using it. */
  private String savedModel(Path file, Settings fresh) {
    selection.saved(fresh);
    EndpointSettings usual = EndpointSettings.configured(fresh);
    if (!usual.url.isSameAs(selection.endpoint().url)) {
      return saved(
          file, usual.choice.source() == SettingValue.Source.FLAG ? "" : usual.choice.origin());
    }
    return saved(
        file, overriding(usual.own(EndpointKeys.MODEL), selection.current().model().name()));
  }

  private Reply showOrSetLevel(String arguments, Turn turn) throws IOException {
    String word = arguments.replaceFirst(SAVE, " ").strip();
    if (!word.isEmpty()) {
      selection.useReasoning(level(word));
    }
    if (!word.equals(arguments)) {
      return saving(levelInUse(), this::saveLevel);
    }
    return new Text(
        levelInUse()
            + (word.isEmpty()
                ? " The levels: " + String.join(", ", levels()) + "."
                : " /reasoning --save keeps it for later runs."));
  }

  private Reply pickLevel(String arguments, Turn turn) throws IOException {
    if (!arguments.isEmpty()) {
      return showOrSetLevel(arguments, turn);
    }
    return new Choice(
        levelInUse(),
        levels().stream()
            .map(
                word ->
                    option(
                        word,
                        () -> selection.useReasoning(level(word)),
                        this::levelInUse,
                        this::saveLevel))
            .toList());
  }

  private String saveLevel() throws IOException {
    String level = endpoint().tuning().reasoning();
    Path file = new SavedDefaults(source.get()).reasoning(selection.endpoint(), level);
    selection.saved(source.get());
    return saved(file, overriding(selection.endpoint().preference(EndpointKeys.REASONING), level));
  }

  private String levelInUse() {
    Endpoint endpoint = endpoint();
    String level = endpoint.tuning().reasoning();
    if (level.isEmpty()) {
      return "Reasoning: the server's default.";
    }
    return "Reasoning: "
        + level
        + (level.equals(endpoint.reasoning())
            ? "."
            : ", which " + endpoint.model() + " lacks, so it gets " + endpoint.reasoning() + ".");
  }

  private static List<String> levels() {
    return Stream.concat(Stream.of(SERVERS_LEVEL), EndpointKeys.LEVELS.stream()).toList();
  }

  private static String level(String word) {
    String level = word.equalsIgnoreCase("off") ? "none" : word.toLowerCase(Locale.ROOT);
    if (!levels().contains(level)) {
      throw new UsageException(
          "There is no level '" + word + "'. Use one of: " + String.join(", ", levels()) + ".");
    }
    return level.equals(SERVERS_LEVEL) ? "" : level;
  }

  /**
   * The source that gives a setting another value than the saved one. A flag lasts only one run.
   */
  private static String overriding(Optional<SettingValue> inForce, String saved) {
    return inForce
        .filter(
            value ->
                value.source() != SettingValue.Source.FLAG && !value.text().equalsIgnoreCase(saved))
        .map(SettingValue::describe)
        .orElse("");
  }

  private static String saved(Path file, String overriding) {
    return "Saved in "
        + file
        + "."
        + (overriding.isEmpty()
            ? ""
            : " In later runs " + overriding + " overrides it, until you remove that.");
  }

  private String inUse() {
    return selection.current().model() instanceof ModelClient client
        ? "The model is " + client.name() + " at " + client.endpoint().name() + "."
        : "The model is " + selection.current().model().name() + ".";
  }

  private String nowAsking() {
    return "Now asking "
        + selection.current().model().name()
        + " at "
        + selection.endpoint().name()
        + ".";
  }

  private Endpoint endpoint() {
    selection.endpoint(); // It refuses an embedder's model.
    return ((ModelClient) selection.current().model()).endpoint();
  }
}
