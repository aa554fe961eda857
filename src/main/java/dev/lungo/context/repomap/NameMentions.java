package dev.lungo.context.repomap;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** An index of the files that mention each of a set of names. */
final class NameMentions {
  private final Map<Integer, BitSet> files = new HashMap<>();

  NameMentions(List<SourceSummary> sources, Stream<String> names) {
    names.forEach(name -> files.putIfAbsent(name.hashCode(), new BitSet()));
    for (int at = 0; at < sources.size(); at++) {
      for (int word : sources.get(at).words()) {
        BitSet mentioning = files.get(word);
        if (mentioning != null) {
          mentioning.set(at);
        }
      }
    }
  }

  /** How many files, except the one with index {@code own}, mention both names. */
  int count(String name, String other, int own) {
    BitSet both = (BitSet) of(name).clone();
    both.and(of(other));
    both.clear(own);
    return both.cardinality();
  }

  private BitSet of(String name) {
    return Objects.requireNonNull(files.get(name.hashCode()));
  }
}
