package dev.lungo.platform.text;

import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in {@code ${NAME}} in the files of hooks and skills. An unknown name is left as it is. */
public final class NamedVariables {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.]+)}");

  private NamedVariables() {}

  /** {@code values} gives null for a name that it does not know. */
  public static String fill(String text, Function<String, @Nullable String> values) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            use ->
                Matcher.quoteReplacement(
                    Objects.requireNonNullElse(values.apply(use.group(1)), use.group())));
  }

  /**
   * For shell code. Only a value that no shell would split or run is filled in, so the caller must
   * also give the shell the values as variables.
   */
  public static String fillCommand(String command, Map<String, String> values) {
    return fill(
        command,
        name -> values.getOrDefault(name, "").matches("[\\w./@+-]+") ? values.get(name) : null);
  }
}
