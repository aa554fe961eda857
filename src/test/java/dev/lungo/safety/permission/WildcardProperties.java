package dev.lungo.safety.permission;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class WildcardProperties {
  @Property(seed = "1")
  void agreesWithARegularExpression(
      @ForAll @Chars({'a', 'b', '*'}) @StringLength(max = 6) String pattern,
      @ForAll @Chars({'a', 'b'}) @StringLength(max = 6) String text) {
    assertThat(new WildcardPattern(pattern).matches(text))
        .isEqualTo(text.matches(pattern.replace("*", ".*")));
  }

  @Property(seed = "1")
  void aQuotedTextMatchesItselfAlone(
      @ForAll @Chars({'a', '\\', '*'}) @StringLength(max = 5) String text,
      @ForAll @Chars({'a', '\\', '*'}) @StringLength(max = 5) String other) {
    WildcardPattern quoted = new WildcardPattern(WildcardPattern.quote(text));
    assertThat(quoted.matches(text)).isTrue();
    assertThat(quoted.matches(other)).isEqualTo(other.equals(text));
  }
}
