package dev.lungo.agent;

import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Toolbox;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** An agent's features, taken as one. */
final class FeatureList implements Feature {
  private final List<Feature> features;
  private final Notices notices;
  private boolean closed;

  FeatureList(List<Feature> features, Notices notices) {
    this.features = features;
    this.notices = notices;
  }

  /** If one fails to start, all are closed. */
  @Override
  public void start(Toolbox toolbox) {
    try {
      features.forEach(feature -> feature.start(toolbox));
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  @Override
  public String promptText() {
    StringJoiner prompt = new StringJoiner("\n\n");
    for (Feature feature : features) {
      String text = feature.promptText().strip();
      if (!text.isEmpty()) {
        prompt.add(text);
      }
    }
    return prompt.toString();
  }

  /** Sorted by name. Of two with one name, that of the earlier feature counts. */
  @Override
  public List<SlashCommand> commands() {
    Map<String, SlashCommand> byName = new TreeMap<>();
    for (Feature feature : features) {
      feature.commands().forEach(command -> byName.putIfAbsent(command.name(), command));
    }
    return List.copyOf(byName.values());
  }

  /** Closes the last one first. A second call does nothing. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    for (int at = features.size() - 1; at >= 0; at--) {
      try {
        features.get(at).close();
      } catch (RuntimeException failure) {
        notices.accept("While closing: " + ErrorMessages.describe(failure));
      }
    }
  }
}
