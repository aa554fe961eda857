package dev.lungo.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one setting. Its parsing, default, flag, need for trust and the check for
 * typos all come from here:
 *
 * <pre>{@code
 * static final Key<Integer> MAX_STEPS =
 *     Key.count("maxSteps", 100).flag("--max-steps N", "The most replies in one turn.");
 * int maxSteps = settings.get(MAX_STEPS);
 * }</pre>
 *
 * <p>A feature lists its keys in a constant {@code KEYS}, from which the {@link KeyCatalog} is
 * made. Keys are immutable: each method that refines one returns a copy.
 */
public final class Key<T> {
  private final String name;
  private final Shape shape;
  private final Function<List<SettingValue>, T> reader;
  private @Nullable Flag flag;
  private Scope scope = Scope.TRUSTED;
  private @Nullable Comparator<T> width;
  private List<String> fields = List.of();

  /** What a value looks like in a settings file. */
  public enum Shape {
    /** True or false. Its flag takes no argument. */
    TOGGLE,
    /** One value. The strongest source wins. */
    VALUE,
    /** A list. The lists of all sources add up. */
    LIST,
    /** A list of folders. Those given by a flag start from the current directory. */
    FOLDERS,
    /** An object whose member names the user chooses, such as the names of servers. */
    TABLE
  }

  /** Who may set a key. */
  enum Scope {
    /** Only a flag or the Java API, because it concerns one run. */
    RUN,
    /** The user, and a project that the user trusts. */
    TRUSTED,
    /** Any project too, because no value widens permissions or names an endpoint. */
    ANY_PROJECT
  }

  /**
   * A command-line flag that sets a key.
   *
   * @param usage its names and then its argument, as in {@code -m --model NAME}; an argument in
   *     square brackets is optional
   */
  public record Flag(String usage, String help) {}

  private Key(String name, Shape shape, Function<List<SettingValue>, T> reader) {
    this.name = name;
    this.shape = shape;
    this.reader = reader;
  }

  /** A value that {@code parser} reads. The name is a dotted path into {@code settings.json}. */
  public static <T> Key<T> of(String name, Function<SettingValue, T> parser, T otherwise) {
    return new Key<>(
        name, Shape.VALUE, all -> all.isEmpty() ? otherwise : parser.apply(all.get(0)));
  }

  /** A value with no default. */
  public static <T> Key<Optional<T>> optional(String name, Function<SettingValue, T> parser) {
    return of(name, value -> Optional.of(parser.apply(value)), Optional.empty());
  }

  /** Text, which is empty if it is not set. */
  public static Key<String> text(String name) {
    return of(name, SettingValue::text, "");
  }

  /** A whole number above zero. */
  public static Key<Integer> count(String name, int otherwise) {
    return of(name, SettingValue::count, otherwise);
  }

  public static Key<Duration> duration(String name, Duration otherwise) {
    return of(name, SettingValue::duration, otherwise);
  }

  public static Key<Boolean> toggle(String name, boolean otherwise) {
    return new Key<>(name, Shape.TOGGLE, all -> all.isEmpty() ? otherwise : all.get(0).isTrue());
  }

  /** The items of every source's list, those of the strongest source first. */
  public static Key<List<SettingValue>> list(String name) {
    return new Key<>(name, Shape.LIST, Key::items);
  }

  /** As {@link #list}, for folders. */
  static Key<List<SettingValue>> folders(String name) {
    return new Key<>(name, Shape.FOLDERS, Key::items);
  }

  /**
   * Every source's object, the strongest first.
   *
   * @param fields the dotted paths that an entry may contain, for the check for typos; none if the
   *     feature checks its entries itself
   */
  public static Key<List<SettingValue>> table(String name, String... fields) {
    Key<List<SettingValue>> key = new Key<>(name, Shape.TABLE, all -> all);
    key.fields = List.of(fields);
    return key;
  }

  /** Gives the key a command-line flag. See {@link Flag}. */
  public Key<T> flag(String usage, String help) {
    Key<T> key = copy();
    key.flag = new Flag(usage, help);
    return key;
  }

  /** Keeps the key out of settings files. */
  public Key<T> forOneRun() {
    Key<T> key = copy();
    key.scope = Scope.RUN;
    return key;
  }

  /** Lets a project set the key before the user has trusted it. */
  public Key<T> needsNoTrust() {
    Key<T> key = copy();
    key.scope = Scope.ANY_PROJECT;
    return key;
  }

  /** Lets an untrusted project set a value that permits no more than the user's own value. */
  public Key<T> needsTrustToWiden(Comparator<T> byWidth) {
    Key<T> key = copy();
    key.width = byWidth;
    return key;
  }

  public String name() {
    return name;
  }

  public Shape shape() {
    return shape;
  }

  public Optional<Flag> flag() {
    return Optional.ofNullable(flag);
  }

  /** Parses a value that the caller has picked from among the sources; none gives the default. */
  public T parse(Optional<SettingValue> value) {
    return read(value.isEmpty() ? List.of() : List.of(value.get()));
  }

  /** Whether a settings file may hold the key. */
  public boolean isSaved() {
    return scope != Scope.RUN;
  }

  boolean needsTrust() {
    return scope != Scope.ANY_PROJECT;
  }

  /** Whether an untrusted project's value counts, given the user's own values. */
  boolean acceptsUntrusted(SettingValue value, List<SettingValue> users) {
    return !needsTrust()
        || (width != null && width.compare(read(List.of(value)), read(users)) <= 0);
  }

  /**
   * The key's own path and those of its fields, with {@code *} for a name that the user chooses.
   */
  List<String> paths() {
    List<String> paths = new ArrayList<>(List.of(name));
    fields.forEach(field -> paths.add(name + ".*." + field));
    return paths;
  }

  /** Makes the setting's value from what each source says, the strongest first. */
  T read(List<SettingValue> values) {
    return reader.apply(values);
  }

  private static List<SettingValue> items(List<SettingValue> lists) {
    List<SettingValue> items = new ArrayList<>();
    for (SettingValue list : lists) {
      items.addAll(list.items());
    }
    return items;
  }

  private Key<T> copy() {
    Key<T> key = new Key<>(name, shape, reader);
    key.flag = flag;
    key.scope = scope;
    key.width = width;
    key.fields = fields;
    return key;
  }
}
