package dev.lungo.agent;

import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Toolbox;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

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

  /** In the order of the features. Some may share a name: see {@link SlashCommand#merge}. */
  @Override
  public List<SlashCommand> commands() {
    return features.stream().flatMap(feature -> feature.commands().stream()).toList();
  }

  @Override
  public List<StatusEntry> status() {
    return features.stream().flatMap(feature -> feature.status().stream()).toList();
  }

  @Override
  public List<StatusEntry> diagnose(Turn turn) throws InterruptedException {
    List<StatusEntry> entries = new ArrayList<>();
    for (Feature feature : features) {
      entries.addAll(feature.diagnose(turn));
    }
    return entries;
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
