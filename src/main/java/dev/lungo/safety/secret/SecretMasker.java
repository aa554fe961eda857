package dev.lungo.safety.secret;

import dev.lungo.platform.files.SecretFiles;
import dev.lungo.safety.secret.Secret.Strength;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Hides the secrets that it has been given, and those that {@link ContentScanner} finds in a text.
 * A value that has been found once is hidden from then on. Masking a masked text changes nothing.
 * Safe on any thread.
 */
final class SecretMasker {
  private static final int MAX_UNSEARCHED_TEXTS = 100;

  /** Bounds the memory for values found in texts. Further ones are hidden only where found. */
  private static final int MAX_FOUND_CHARACTERS = 50_000;

  private final PlaceholderNames placeholders = new PlaceholderNames();
  private final Predicate<String> isProjectName;
  private final Set<Secret> secrets = new LinkedHashSet<>();
  private final Set<String> values = new HashSet<>();
  private final Set<String> givenValues = new HashSet<>();
  private final Set<Secret> ownKeys = new HashSet<>();
  private final Set<String> revealedNames = new HashSet<>();
  private final Set<String> revealedValues = new HashSet<>();
  private final Set<String> writtenByModel = new HashSet<>();

  private final List<String> unsearchedModelTexts = new ArrayList<>();
  private final FragmentMatcher fragments = new FragmentMatcher();
  private final AssignedValues assignments = new AssignedValues();
  private int foundCharacters;

  /** A range of a text and what the model sees in its place. */
  record Mask(int start, int end, String placeholder) {}

  SecretMasker(Predicate<String> isProjectName) {
    this.isProjectName = isProjectName;
  }

  PlaceholderNames placeholders() {
    return placeholders;
  }

  /** Adds a secret from the user's variables or secret files. */
  synchronized void add(Secret secret) {
    givenValues.add(secret.value());
    placeholders.remember(SecretFiles.placeholder(secret.name()));
    remember(secret);
  }

  private void remember(Secret secret) {
    if (secrets.add(secret)) {
      assignments.add(secret);
      if (secret.isHiddenAnywhere() && values.add(secret.value())) {
        fragments.add(secret);
      }
      if (revealedNames.contains(secret.name())) {
        revealedValues.add(secret.value());
      }
    }
  }

  /** Adds one of lungo's own keys, which the user cannot reveal. */
  synchronized void addOwnKey(String key) {
    for (Secret secret : Secret.in("API_KEY", key)) {
      ownKeys.add(secret);
      add(secret);
    }
  }

  /** Hides all that another masker knows, whose files may be gone by now. */
  synchronized void addAll(SecretMasker other) {
    synchronized (other) {
      givenValues.addAll(other.givenValues);
      ownKeys.addAll(other.ownKeys);
      writtenByModel.addAll(other.writtenByModel());
      foundCharacters += other.foundCharacters;
      other.secrets.forEach(this::remember);
    }
  }

  /** Lets the model see the values under this name; {@code *} stands for all. */
  synchronized void reveal(String name) {
    revealedNames.add(name);
    for (Secret secret : secrets) {
      if (secret.name().equals(name)) {
        revealedValues.add(secret.value());
      }
    }
  }

  synchronized boolean isRevealed(String name) {
    return revealedNames.contains(name) || revealedNames.contains("*");
  }

  /** The names of what is hidden and can be revealed. */
  synchronized List<String> names() {
    return secrets.stream()
        .filter(secret -> !isOwnKey(secret) && !isRevealed(secret.name()))
        .map(Secret::name)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Notes the values that the model itself has written, such as a password in a new test. The
   * provider has them already. A value that is already known stays hidden.
   */
  synchronized void allowValuesIn(String text) {
    unsearchedModelTexts.add(text);
    if (unsearchedModelTexts.size() > MAX_UNSEARCHED_TEXTS) {
      writtenByModel();
    }
  }

  /** The model's texts are searched only now, since most sessions never need to know. */
  private synchronized Set<String> writtenByModel() {
    for (String text : unsearchedModelTexts) {
      List<SecretSpan> spans = SettingsPasswords.in(text);
      KubernetesSecrets.find(text, spans);
      NamedValues.find(text, spans);
      UrlSecrets.find(text, spans);
      spans.forEach(span -> writtenByModel.add(span.secret().value()));
    }
    unsearchedModelTexts.clear();
    return writtenByModel;
  }

  /** Finds the secrets in a text by its content, and hides them from now on. */
  List<SecretSpan> learnFrom(String text) {
    return learn(text, ContentScanner.find(text));
  }

  /** Hides the passwords in the text of a settings file from now on. */
  void learnFromSettings(String text) {
    learn(text, SettingsPasswords.in(text));
  }

  private List<SecretSpan> learn(String text, List<SecretSpan> spans) {
    synchronized (this) {
      spans.removeIf(
          span ->
              writtenByModel().contains(span.secret().value())
                  || placeholders.surround(text, span));
      for (SecretSpan span : spans) {
        if (foundCharacters < MAX_FOUND_CHARACTERS
            && !secrets.contains(span.secret())
            && !values.contains(span.secret().value())) {
          foundCharacters += span.secret().value().length();
          span.secret().withDecoded().forEach(this::remember);
        }
      }
    }
    return spans;
  }

  /** The text with a placeholder for every secret at least as strong as {@code weakest}. */
  String mask(String text, Strength weakest) {
    return replace(text, masks(text, weakest));
  }

  /** Like {@link #mask}, but only for private keys and the secrets that {@link #add} was given. */
  String maskGiven(String text) {
    List<SecretSpan> spans = spans(text, Strength.WEAK);
    synchronized (this) {
      spans.removeIf(
          span ->
              !givenValues.contains(span.secret().value())
                  && !span.secret().name().equals(PrivateKeys.NAME));
    }
    return replace(text, merge(text, spans));
  }

  private static String replace(String text, List<Mask> masks) {
    if (masks.isEmpty()) {
      return text;
    }
    StringBuilder masked = new StringBuilder(text.length());
    int copied = 0;
    for (Mask mask : masks) {
      masked.append(text, copied, mask.start()).append(mask.placeholder());
      copied = mask.end();
    }
    return masked.append(text, copied, text.length()).toString();
  }

  /** The ranges that {@link #mask} replaces, in order. They do not overlap. */
  List<Mask> masks(String text, Strength weakest) {
    return merge(text, spans(text, weakest));
  }

  private List<SecretSpan> spans(String text, Strength weakest) {
    placeholders.avoidThoseIn(text);
    List<SecretSpan> found = learnFrom(text);
    List<SecretSpan> spans = new ArrayList<>();
    List<SecretSpan> elsewhere = new ArrayList<>();
    synchronized (this) {
      assignments.find(text, weakest, spans);
      fragments.find(text, elsewhere);
    }
    Set<Integer> underName = new HashSet<>();
    spans.forEach(span -> underName.add(span.start()));
    found.forEach(span -> underName.add(span.start()));
    for (SecretSpan span : elsewhere) {
      if (span.secret().strength() == Strength.RANDOM
          || underName.contains(span.start())
          || !isProjectName.test(span.secret().value())) {
        spans.add(span);
      }
    }
    spans.addAll(found);
    return spans;
  }

  private synchronized List<Mask> merge(String text, List<SecretSpan> spans) {
    List<Mask> masks = new ArrayList<>();
    if (!revealedNames.isEmpty()) {
      spans.removeIf(span -> isRevealed(span.secret()));
    }
    if (spans.size() > 1) {
      spans.sort(Comparator.comparingInt(SecretSpan::start).thenComparingInt(span -> -span.end()));
    }
    for (SecretSpan span : spans) {
      Mask last = masks.isEmpty() ? null : masks.get(masks.size() - 1);
      if (last != null && span.start() < last.end()) {
        masks.set(
            masks.size() - 1,
            new Mask(last.start(), Math.max(last.end(), span.end()), last.placeholder()));
      } else if (!placeholders.surround(text, span)) {
        masks.add(new Mask(span.start(), span.end(), placeholders.of(span.secret())));
      }
    }
    return masks;
  }

  /** One of lungo's own keys may also be known under another name, such as that of its variable. */
  private boolean isOwnKey(Secret secret) {
    return ownKeys.contains(secret)
        || ownKeys.stream()
            .anyMatch(key -> key.isHiddenAnywhere() && key.value().equals(secret.value()));
  }

  private boolean isRevealed(Secret secret) {
    return (isRevealed(secret.name()) || revealedValues.contains(secret.value()))
        && !isOwnKey(secret);
  }
}
