package dev.lungo.safety.secret;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the password in a URL, and the part of a webhook's URL that grants access. */
final class UrlSecrets {
  private static final int LONGEST_URL = 600;

  private UrlSecrets() {}

  /** Compiled on first use. */
  private static final class Patterns {
    /** People leave characters such as @ and / unescaped in a password. A port is not one. */
    static final Pattern LOGIN =
        Pattern.compile(
            "([^:/?#@]*+(?:@[^:/?#@]*+)?):(?!\\d++[/?#,])([^@]++(?:@[^@/?,]*+(?=@)|@[^@.:,]*+(?<!/)(?=@))*+)@[\\w\\[$%{/]");

    static final Pattern TOKEN_AS_USER = Pattern.compile("([\\w-]{20,}+)(?::(?:x-oauth-basic)?)?@");
    static final Pattern WEBHOOK =
        Pattern.compile(
            "(?:hooks?\\.[^/]++|[^/]*\\.webhook\\.[^/]++|[^?#]*?/(?:web)?hooks?(?=/))/([\\w/@-]++)");
    static final Pattern SIGNATURE =
        Pattern.compile("[?&;](?:sig|[\\w-]*Signature)=([\\w%+/=-]{20,}+)");

    /** The form that Go's MySQL driver uses, which has no scheme. */
    static final Pattern BEFORE_TCP = Pattern.compile("(\\w++):([^\\s:\"'`]++)$");
  }

  static void find(String text, List<SecretSpan> found) {
    for (int at = text.indexOf("://"); at >= 0; at = text.indexOf("://", at + 3)) {
      int start = at + 3;
      int end = start;
      while (end < Math.min(text.length(), start + LONGEST_URL)
          && text.charAt(end) > ' '
          && "\"'`\\".indexOf(text.charAt(end)) < 0
          && !text.startsWith("://", end)) {
        end++;
      }
      findIn(text, start, end, found);
    }
    for (int at = text.indexOf("@tcp("); at >= 0; at = text.indexOf("@tcp(", at + 1)) {
      Matcher login = Patterns.BEFORE_TCP.matcher(text).region(Math.max(0, at - 100), at);
      if (login.find()) {
        addPassword(text, login, found);
      }
    }
  }

  private static void findIn(String text, int start, int end, List<SecretSpan> found) {
    String url = text.substring(start, end);
    if (url.contains("@")) {
      Matcher user = Patterns.TOKEN_AS_USER.matcher(text).region(start, end);
      Matcher login = Patterns.LOGIN.matcher(text).region(start, end);
      if (user.lookingAt()) {
        addIfRandom(text, user, "token", found);
      } else if (login.lookingAt()) {
        addPassword(text, login, found);
      }
    }
    if (url.contains("hook")) {
      Matcher webhook = Patterns.WEBHOOK.matcher(text).region(start, end);
      if (webhook.lookingAt() && webhook.group(1).length() >= 16) {
        addWebhook(text, webhook.start(1), webhook.end(1), found);
      }
    }
    if (url.contains("sig=") || url.contains("Signature=")) {
      Matcher signature = Patterns.SIGNATURE.matcher(text).region(start, end);
      if (signature.find()) {
        addIfRandom(text, signature, "signature", found);
      }
    }
  }

  private static void addPassword(String text, Matcher login, List<SecretSpan> found) {
    String password = login.group(2);
    if (!password.equals(login.group(1)) && !StandIns.isExample(password)) {
      found.add(SecretSpan.of(text, login.start(2), login.end(2), "password"));
    }
  }

  /** Hides the path from its first random segment on. */
  private static void addWebhook(String text, int start, int end, List<SecretSpan> found) {
    int at = start;
    for (String segment : text.substring(start, end).split("/", -1)) {
      if (ValueShape.isRandom(segment)) {
        if (!StandIns.isExample(text.substring(text.lastIndexOf('/', end - 2) + 1, end))) {
          found.add(SecretSpan.of(text, at, end, "webhook"));
        }
        return;
      }
      at += segment.length() + 1;
    }
  }

  private static void addIfRandom(String text, Matcher match, String name, List<SecretSpan> found) {
    if (ValueShape.isRandom(match.group(1)) && !StandIns.isExample(match.group(1))) {
      found.add(SecretSpan.of(text, match.start(1), match.end(1), name));
    }
  }
}
