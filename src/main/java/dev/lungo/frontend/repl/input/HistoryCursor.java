package dev.lungo.frontend.repl.input;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The user's position among the earlier drafts that Up and Down go through. */
final class HistoryCursor {
  private final List<String> entries = new ArrayList<>();
  private int back;
  private String unsent = "";

  /** Adds the entries of earlier runs. */
  void addEarlier(List<String> earlier) {
    entries.addAll(0, earlier);
  }

  void add(String draft) {
    entries.removeIf(draft::equals);
    entries.add(draft);
    back = 0;
  }

  /** The draft before or after {@code current}. Going down past the last gives the unsent one. */
  String step(String current, boolean up) {
    if (up ? back == entries.size() : back == 0) {
      return current;
    }
    unsent = back == 0 ? current : unsent;
    back += up ? 1 : -1;
    return back == 0 ? unsent : entries.get(entries.size() - back);
  }

  List<String> latestFirst() {
    List<String> reversed = new ArrayList<>(entries);
    Collections.reverse(reversed);
    return reversed.stream().distinct().toList();
  }
}
