package dev.lungo.safety.secret;

import static dev.lungo.safety.secret.Regexes.matches;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the values under {@code data} and {@code stringData} in a Kubernetes Secret, in YAML or
 * indented JSON. Their names need not be sensitive, since the kind of the object says what they
 * are.
 */
final class KubernetesSecrets {
  private KubernetesSecrets() {}

  /** Compiled on first use. */
  private static final class Patterns {
    /** A line with a key, after the prefix that a numbered page, a search or a diff puts on it. */
    static final Pattern FIELD =
        Pattern.compile(
            "(?m)^(?:\\d++[\t:-]|\\S{1,200}?[:-]\\d++[:-])?(?<indent>[ +-]*+)\"?(?<name>[\\w.-]++)\"?:"
                + " *+(?<quote>[\"']?)(?<value>[^\r\n]*?)\\k<quote>,?(?: #.*+)?$");
  }

  static void find(String text, List<SecretSpan> found) {
    if (!text.contains("kind: Secret") && !text.contains("\"kind\": \"Secret\"")) {
      return;
    }
    // The kind may come before or after the values, so they wait here until it is known.
    List<SecretSpan> values = new ArrayList<>();
    boolean isSecret = false;
    int kindIndent = -1;
    int kindEnd = -1;
    int blockIndent = -1;
    int entryIndent = -1;
    for (Matcher field = Patterns.FIELD.matcher(text); field.find(); ) {
      String name = field.group("name");
      String value = field.group("value");
      int indent = field.end("indent") - field.start("indent");
      if (blockIndent >= 0 && indent > blockIndent) {
        entryIndent = entryIndent < 0 ? indent : entryIndent;
        if (indent == entryIndent && isCredential(name, value)) {
          SecretSpan span = SecretSpan.of(text, field.start("value"), field.end("value"), name);
          values.add(span);
          String decoded = StandIns.decodedText(value);
          if (!decoded.isEmpty()
              && !ValueShape.of(decoded).isPlain()
              && isCredential(name, decoded)) {
            values.add(new SecretSpan(span.start(), span.end(), Secret.of(name, decoded)));
          }
        }
      } else {
        blockIndent = name.equals("data") || name.equals("stringData") ? indent : -1;
        entryIndent = -1;
        // A Secret's metadata may name another object, with an apiVersion and a kind of its own.
        boolean nested = isSecret && indent > kindIndent;
        if (name.equals("kind") && !nested) {
          isSecret = value.equals("Secret");
          kindIndent = indent;
          kindEnd = field.end();
        } else if (name.equals("apiVersion") && !nested) {
          // This begins the next object, unless that has begun with its kind on the line before.
          values.clear();
          isSecret &= field.start() - kindEnd <= "\r\n".length();
        }
      }
      if (isSecret) {
        found.addAll(values);
        values.clear();
      }
    }
  }

  private static boolean isCredential(String name, String value) {
    return value.length() >= Literal.SHORTEST
        && (!SensitiveNames.isSetting(name) || matches(name, "(?i).*ur[li]"))
        && !name.endsWith(".crt")
        && !value.startsWith("{{")
        && !StandIns.isExample(value);
  }
}
