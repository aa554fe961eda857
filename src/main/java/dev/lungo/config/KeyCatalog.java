package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Every setting that exists, in the order in which help lists their flags. */
public final class KeyCatalog {
  private final List<Key<?>> keys = new ArrayList<>();

  /** Each group holds the keys of one feature. */
  public KeyCatalog(List<List<Key<?>>> groups) {
    groups.forEach(keys::addAll);
  }

  public List<Key<?>> keys() {
    return Collections.unmodifiableList(keys);
  }

  /**
   * Checks a value that a program sets by a dotted name, and corrects the case and punctuation of
   * the names in it.
   *
   * @throws UsageException if it names a setting that does not exist
   */
  public SettingValue checked(String name, JsonNode value, String origin) {
    ObjectNode values = Json.object();
    SettingsLayer.put(values, name, value.deepCopy());
    List<String> typos = new TypoCheck(keys, origin, false).run(values);
    if (!typos.isEmpty() || values.isEmpty()) {
      throw new UsageException(
          typos.isEmpty() ? "There is no setting \"" + name + "\"." : typos.get(0));
    }
    String top = values.fieldNames().next();
    return new SettingValue(
        top, values.path(top), SettingValue.Source.FLAG, name + " in " + origin);
  }

  /** The keys that a settings file may hold. */
  List<Key<?>> saved() {
    return keys.stream().filter(Key::isSaved).toList();
  }

  /** The keys with these names. */
  List<Key<?>> named(List<String> names) {
    return keys.stream().filter(key -> names.contains(key.name())).toList();
  }
}
