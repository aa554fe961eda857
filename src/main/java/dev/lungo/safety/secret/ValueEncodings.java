package dev.lungo.safety.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.json.Json;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The ways in which programs commonly rewrite a value before they print it. */
final class ValueEncodings {
  private static final int LONGEST_FOR_ALL = 512;

  private ValueEncodings() {}

  /** The value itself, and its escaped forms in JSON and URLs, which stay mostly readable. */
  static Set<String> escaped(String value) {
    String json = Json.write(Json.object().textNode(value));
    json = json.substring(1, json.length() - 1);
    StringBuilder ascii = new StringBuilder();
    for (int at = 0; at < json.length(); at++) {
      char letter = json.charAt(at);
      ascii.append(
          letter < 128 ? String.valueOf(letter) : "\\u" + HexFormat.of().toHexDigits(letter));
    }
    String url = URLEncoder.encode(value, UTF_8);
    String path = url.replace("+", "%20").replace("*", "%2A").replace("%7E", "~");
    return new LinkedHashSet<>(
        List.of(
            value,
            json,
            json.replace("/", "\\/"),
            ascii.toString(),
            url,
            path,
            path.replace("%2F", "/")));
  }

  /** The value with the escapes of a URL undone, or as it is if it has no valid ones. */
  static String percentDecoded(String value) {
    try {
      return value.contains("%") ? URLDecoder.decode(value.replace("+", "%2B"), UTF_8) : value;
    } catch (IllegalArgumentException notEncoded) {
      return value;
    }
  }

  /** The value in forms that do not resemble ordinary text: Base64, hexadecimal and reversed. */
  static Set<String> scrambled(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    Set<String> forms = base64(value);
    if (bytes.length <= LONGEST_FOR_ALL) {
      forms.add(HexFormat.of().formatHex(bytes));
      forms.add(HexFormat.of().withUpperCase().formatHex(bytes));
      forms.add(HexFormat.ofDelimiter(" ").formatHex(bytes));
      forms.add(new StringBuilder(value).reverse().toString());
    }
    return forms;
  }

  /** The value as it appears inside Base64, in the standard alphabet and the one for URLs. */
  static Set<String> base64(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    Set<String> forms = new LinkedHashSet<>();
    // Base64 spells a value in three ways, by how many bytes come before it. The letters at either
    // end also depend on its neighbours, so they are left out.
    for (int before = 0; before < 3; before++) {
      byte[] shifted = new byte[before + bytes.length];
      System.arraycopy(bytes, 0, shifted, before, bytes.length);
      String own =
          Base64.getEncoder()
              .encodeToString(shifted)
              .substring((before * 8 + 5) / 6, shifted.length * 8 / 6);
      forms.add(own);
      forms.add(own.replace('+', '-').replace('/', '_'));
    }
    return forms;
  }
}
