package dev.lungo.provider.wire;

import dev.lungo.conversation.Usage;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.ModelTable;
import dev.lungo.provider.http.ServerError;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The limit on a reply's length that a request asks for. Some servers have a low default, and some
 * count a requested cap against a rate limit. So lungo names no cap until a reply has been cut off,
 * and then raises it in steps. The user's own cap is never raised.
 *
 * @param tokens zero leaves it to the server
 * @param ceiling the most to ask for; zero if the server has not shown what it allows
 */
record ReplyCap(int tokens, int ceiling) {
  static final ReplyCap NONE = new ReplyCap(0, 0);

  /** The names of the field in the wire formats. */
  static final String FIELD = "max_(completion_|output_)?tokens";

  private static final int STEP = 4;
  private static final int FIRST_RAISE = 16_384;
  private static final int USUAL_CEILING = 65_536;
  private static final int SMALLEST = 4000;

  /**
   * The cap for another try at a reply that was cut off. Empty if a higher one cannot help.
   *
   * @param window the size of the context window, or 0
   */
  Optional<ReplyCap> raised(Usage used, int window, Endpoint endpoint) {
    boolean usersOwn = endpoint.tuning().maxTokens() > 0;
    for (String field : (Iterable<String>) endpoint.tuning().body()::fieldNames) {
      usersOwn |= field.matches(FIELD);
    }
    if (usersOwn) {
      return Optional.empty();
    }
    long reached = Math.max(tokens, used.output());
    int most =
        ceiling > 0
            ? ceiling
            : ModelTable.find(endpoint).map(ModelTable.Entry::maxOutput).orElse(USUAL_CEILING);
    long higher = Math.min(Math.max(FIRST_RAISE, STEP * reached), most);
    higher = window > 0 ? Math.min(higher, window - used.input()) : higher;
    return higher > reached * 5 / 4
        ? Optional.of(new ReplyCap((int) higher, ceiling))
        : Optional.empty();
  }

  /** A lower cap, for a server that counts this one against the window or a rate limit. */
  Optional<ReplyCap> lowered(ServerError error) {
    Matcher rate = Pattern.compile("limit (\\d{1,9}), requested (\\d{1,9})").matcher(error.text());
    int excess =
        rate.find() ? Integer.parseInt(rate.group(2)) - Integer.parseInt(rate.group(1)) : 0;
    int lower = excess > 0 ? tokens - excess : tokens / STEP;
    return lower >= SMALLEST ? Optional.of(new ReplyCap(lower, lower)) : Optional.empty();
  }

  /**
   * The maximum that a refusal states, which is the largest number in it that is below this cap.
   */
  Optional<ReplyCap> statedBy(ServerError error) {
    int most = 0;
    Matcher number = Pattern.compile("(?<![\\w.-])\\d{4,7}(?![\\w-])").matcher(error.text());
    while (number.find()) {
      int stated = Integer.parseInt(number.group());
      most = stated < tokens ? Math.max(most, stated) : most;
    }
    return most > 0 ? Optional.of(new ReplyCap(most, most)) : Optional.empty();
  }
}
