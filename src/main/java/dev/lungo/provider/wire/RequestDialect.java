package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Message;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The variations that one model needs in its requests.
 *
 * @param refused labels of the optional fields, images and replay data that the server has
 *     rejected, such as {@code temperature=0.2}
 * @param cap the output cap that lungo has chosen, if it has
 */
record RequestDialect(Set<Quirk> quirks, Set<String> refused, ReplyCap cap) {

  /** The dialect that the preset and the profile give, before anything is learned. */
  static RequestDialect of(Endpoint endpoint) {
    return new RequestDialect(endpoint.preset().quirks(endpoint.model()), Set.of(), ReplyCap.NONE)
        .with(endpoint.tuning().quirks(), Set.of());
  }

  boolean has(Quirk quirk) {
    return quirks.contains(quirk);
  }

  /** The value is part of the label, because a server may reject one value and accept another. */
  static String label(String field, JsonNode value) {
    boolean varies = field.equals("session_id") || field.equals("prompt_cache_key");
    return varies ? field : field + "=" + Json.write(value);
  }

  static String label(Message.Image image) {
    return "image=" + Integer.toHexString(image.base64().hashCode());
  }

  static String label(Message.Replay replay) {
    return "replay=" + Integer.toHexString(replay.json().hashCode());
  }

  boolean refuses(Message.Replay replay) {
    return !refused.isEmpty() && refused.contains(label(replay));
  }

  boolean refuses(String field, JsonNode value) {
    return !refused.isEmpty() && refused.contains(label(field, value));
  }

  boolean refuses(Message.Image image) {
    return has(Quirk.NO_IMAGES) || refused.contains(label(image));
  }

  RequestDialect with(Collection<Quirk> moreQuirks, Collection<String> moreRefused) {
    Set<Quirk> allQuirks = EnumSet.noneOf(Quirk.class);
    allQuirks.addAll(quirks);
    allQuirks.addAll(moreQuirks);
    Set<String> allRefused = new LinkedHashSet<>(refused);
    allRefused.addAll(moreRefused);
    return new RequestDialect(allQuirks, allRefused, cap);
  }

  RequestDialect with(Quirk quirk) {
    return with(Set.of(quirk), Set.of());
  }

  RequestDialect with(ReplyCap other) {
    return new RequestDialect(quirks, refused, other);
  }

  RequestDialect refusing(Collection<String> labels) {
    return with(Set.of(), labels);
  }
}
