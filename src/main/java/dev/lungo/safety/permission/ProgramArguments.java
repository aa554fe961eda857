package dev.lungo.safety.permission;

import dev.lungo.platform.syntax.ShellWord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A program's arguments, read by the usual conventions for options. */
record ProgramArguments(List<String> all) {
  /** The words of a text as a set, to keep tables short. */
  static Set<String> setOf(String words) {
    return Set.copyOf(Arrays.asList(words.strip().replace('\n', ' ').split(" ")));
  }

  static boolean isKnown(String argument) {
    return argument.indexOf(ShellWord.UNKNOWN) < 0;
  }

  boolean areKnown() {
    return all.stream().allMatch(ProgramArguments::isKnown);
  }

  /** The argument at an index, or empty text if there is none. */
  String get(int index) {
    return index >= 0 && index < all.size() ? all.get(index) : "";
  }

  ProgramArguments from(int index) {
    return new ProgramArguments(all.subList(Math.min(index, all.size()), all.size()));
  }

  /**
   * Whether any of these options is given. A short option may be in a cluster such as {@code -rf},
   * and a long one may be abbreviated.
   */
  boolean has(String letters, String... names) {
    for (String argument : all) {
      if (argument.startsWith("--")) {
        String name = argument.split("=", 2)[0];
        if (name.length() > 2 && Stream.of(names).anyMatch(whole -> whole.startsWith(name))) {
          return true;
        }
      } else if (argument.startsWith("-")
          && argument.chars().anyMatch(letter -> letters.indexOf(letter) >= 0)) {
        return true;
      }
    }
    return false;
  }

  /** The values of an option, given as {@code --name=value} or {@code --name value}. */
  List<String> values(String... names) {
    List<String> values = new ArrayList<>();
    for (int at = 0; at < all.size(); at++) {
      for (String name : names) {
        if (get(at).equals(name)) {
          values.add(get(at + 1));
        } else if (get(at).startsWith(name + "=")) {
          values.add(get(at).substring(name.length() + 1));
        }
      }
    }
    return values;
  }

  /** The arguments that are not options. An option's value is included if it is a separate word. */
  List<String> operands() {
    List<String> operands = new ArrayList<>();
    boolean optionsEnded = false;
    for (String argument : all) {
      if (optionsEnded || !argument.startsWith("-") || argument.equals("-")) {
        operands.add(argument);
      }
      optionsEnded |= argument.equals("--");
    }
    return operands;
  }
}
