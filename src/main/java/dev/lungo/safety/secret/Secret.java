package dev.lungo.safety.secret;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value to hide. Its strength says how easily it can be told from ordinary text. */
record Secret(String name, String value, Strength strength) {
  private static final int LONGEST_SIMPLE = 256;

  /** Decides where a value is hidden. The stronger it is, the less context it needs. */
  enum Strength {
    /** A setting, such as {@code PORT=3000}: only where its file is being shown. */
    TRIVIAL,
    /** A password that is a word or a stand-in: wherever it follows its name. */
    WEAK,
    /** A password made of words: wherever it stands whole, unless the project uses it as a name. */
    WORDS,
    /** A random value: wherever a long enough part of it appears. */
    RANDOM
  }

  // Written out, because linking a record's own equals and hashCode adds 7 ms to every start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Secret that
        && name.equals(that.name)
        && value.equals(that.value)
        && strength == that.strength;
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, value, strength);
  }

  /** A value that is known to be a credential. */
  static Secret of(String name, String value) {
    ValueShape shape = ValueShape.of(value);
    if (value.length() < FragmentMatcher.SHORTEST
        || (shape == ValueShape.WORD && value.length() < 16)
        || (shape != ValueShape.RANDOM && StandIns.isStandIn(value))) {
      return new Secret(name, value, Strength.WEAK);
    }
    return new Secret(name, value, shape == ValueShape.RANDOM ? Strength.RANDOM : Strength.WORDS);
  }

  /** The secrets in one variable: its value, and those within it if it is a URL, flags or JSON. */
  static List<Secret> in(String name, String value) {
    SensitiveNames.Kind kind = SensitiveNames.of(name);
    if (value.isBlank()) {
      return List.of();
    } else if (isComposite(kind, value)) {
      List<Secret> secrets = foundIn(name, value);
      if (!SensitiveNames.isSetting(name)) {
        addRandomParts(name, value, secrets);
      }
      boolean sensitive = kind != SensitiveNames.Kind.NONE;
      secrets.add(new Secret(name, value, sensitive ? Strength.WEAK : Strength.TRIVIAL));
      return secrets;
    }
    ValueShape shape = ValueShape.of(value);
    boolean credential =
        switch (kind) {
          case PASSWORD, TOKEN -> true;
          case KEY -> !shape.isPlain() || name.contains("PIN") || value.length() >= 16;
          case NONE ->
              shape == ValueShape.RANDOM && value.length() >= 8 && !SensitiveNames.isSetting(name);
        };
    return List.of(credential ? of(name, value) : new Secret(name, value, Strength.TRIVIAL));
  }

  /** The secrets that a variable's value shows by its content, under the variable's name. */
  static List<Secret> foundIn(String name, String value) {
    List<Secret> secrets = new ArrayList<>();
    for (SecretSpan span : ContentScanner.find(value)) {
      secrets.addAll(new Secret(name, span.secret().value, span.secret().strength).withDecoded());
    }
    return secrets;
  }

  /** This secret and, if it has the escapes of a URL, the value that they stand for. */
  List<Secret> withDecoded() {
    String decoded = ValueEncodings.percentDecoded(value);
    return decoded.equals(value) ? List.of(this) : List.of(this, of(name, decoded));
  }

  /** Whether the value is hidden even where its name is not. */
  boolean isHiddenAnywhere() {
    return strength.compareTo(Strength.WORDS) >= 0;
  }

  private static void addRandomParts(String name, String value, List<Secret> secrets) {
    boolean slashed = value.length() <= LONGEST_SIMPLE || value.indexOf(' ') < 0;
    for (String part :
        value.split(slashed ? "[\\s\"',;&?=:@{}\\\\/]+" : "[\\s\"',;&?=:@{}\\\\]+")) {
      // A part with a dot is a host or a file, and one with a leading dash is a flag.
      if (part.length() >= 8
          && !part.contains(".")
          && !part.startsWith("-")
          && ValueShape.isRandom(part)) {
        secrets.add(new Secret(name, part, Strength.RANDOM));
      }
    }
  }

  /** Whether a value has parts. Its ordinary parts must not be hidden in other text. */
  private static boolean isComposite(SensitiveNames.Kind kind, String value) {
    boolean structured =
        value.contains("://")
            || value.contains("-----BEGIN")
            || value.contains("\n")
            || value.startsWith("{\"");
    if (kind != SensitiveNames.Kind.NONE) {
      return structured || (value.length() > LONGEST_SIMPLE && value.contains(" "));
    }
    return structured
        || value.contains(" ")
        || value.contains(";")
        || value.startsWith("-")
        || value.startsWith("/")
        || (value.contains("/") && value.contains("."));
  }
}
