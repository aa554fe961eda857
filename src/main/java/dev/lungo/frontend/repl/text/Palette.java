package dev.lungo.frontend.repl.text;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/**
 * Turns styled lines into the escape codes that one terminal can show. Text has the terminal's own
 * 16 colours, or none with {@code NO_COLOR}. A {@link Tint} is a shade of the terminal's
 * background, so it is used only once the terminal has reported that colour. Until then, the text
 * of a diff is green and red instead.
 */
public final class Palette {
  /** Asks a terminal for its background colour. Give the reply to {@link #withBackground}. */
  public static final String BACKGROUND_QUERY = "\u001b]11;?\u0007";

  private static final String CSI = "\u001b[";
  private static final String RESET = CSI + "0m";
  private static final int UNKNOWN = -1;

  private final Depth depth;

  /** As {@code 0xRRGGBB}. */
  private final int background;

  private enum Depth {
    NO_COLOUR,
    COLOURS_16,
    COLOURS_256,
    TRUE_COLOUR
  }

  private Palette(Depth depth, int background) {
    this.depth = depth;
    this.background = background;
  }

  public static Palette of(Map<String, String> environment) {
    String term = environment.getOrDefault("TERM", "");
    String colours = environment.getOrDefault("COLORTERM", "");
    Depth depth = term.contains("256") ? Depth.COLOURS_256 : Depth.COLOURS_16;
    if (!environment.getOrDefault("NO_COLOR", "").isEmpty()) {
      depth = Depth.NO_COLOUR;
    } else if (colours.equals("truecolor") || colours.equals("24bit") || term.endsWith("direct")) {
      depth = Depth.TRUE_COLOUR;
    }
    return new Palette(depth, UNKNOWN);
  }

  /** Whether it is of any use to send the {@link #BACKGROUND_QUERY}. */
  public boolean canTint() {
    return depth == Depth.COLOURS_256 || depth == Depth.TRUE_COLOUR;
  }

  /** Takes the terminal's reply, which holds a colour such as {@code rgb:1e1e/1e1e/2e2e}. */
  public Palette withBackground(String reply) {
    String channel = "(\\p{XDigit}{2})\\p{XDigit}{0,2}";
    Matcher colour =
        Pattern.compile("rgba?:" + String.join("/", channel, channel, channel)).matcher(reply);
    return canTint() && colour.find()
        ? new Palette(
            depth, Integer.parseInt(colour.group(1) + colour.group(2) + colour.group(3), 16))
        : this;
  }

  /**
   * The line with its escape codes, to be written from the first column. A tint fills the row by
   * erasing it, so a copy of the row has no spaces added.
   */
  public String ansi(StyledLine line) {
    Tint tint = line.tint();
    boolean tinted = tint != Tint.NONE && background != UNKNOWN;
    StringBuilder ansi = new StringBuilder();
    if (tinted) {
      ansi.append(CSI).append(shade(tint, false)).append('m').append(CSI + "K" + RESET);
    }
    // JLine's own toAnsi would turn box drawing into ASCII.
    AttributedString text = line.styled();
    for (int at = 0; at < text.length(); at = text.runLimit(at)) {
      String run = text.subSequence(at, text.runLimit(at)).toString();
      String codes = tinted ? onTint(text.styleAt(at), tint) : untinted(text.styleAt(at), tint);
      run = tinted && tint == Tint.PANEL_EDGE ? run.replaceAll(" ?─+", " ") : run;
      ansi.append(codes.isEmpty() ? run : CSI + codes + "m" + run + RESET);
    }
    return ansi.toString();
  }

  private String onTint(AttributedStyle style, Tint tint) {
    boolean marked = !style.inverseDefault().equals(style);
    String codes = marked ? "" : codes(style); // Syntax colours are hard to read on a strong tint.
    return (codes.isEmpty() ? "" : codes + ";") + shade(tint, marked);
  }

  private String untinted(AttributedStyle style, Tint tint) {
    boolean marked = !style.inverseDefault().equals(style);
    boolean takesColour = marked || style.foregroundDefault().equals(style);
    if (depth == Depth.NO_COLOUR) {
      return codes(style.foregroundDefault());
    } else if (tint == Tint.REMOVED || (tint == Tint.ADDED && takesColour)) {
      return codes((tint == Tint.ADDED ? TextStyle.GOOD : TextStyle.BAD).over(style));
    }
    return codes(style);
  }

  private static String codes(AttributedStyle style) {
    return style.equals(AttributedStyle.DEFAULT) ? "" : style.toAnsi().strip();
  }

  /** The code for a tint, or for the stronger one of the words that are marked on it. */
  private String shade(Tint tint, boolean strong) {
    boolean light = 3 * channel(background, 16) + 6 * channel(background, 8) > 9 * 128;
    boolean panel = tint != Tint.ADDED && tint != Tint.REMOVED;
    int towards = panel ? (light ? 0 : 0xffffff) : tint == Tint.ADDED ? 0x2ea043 : 0xf85149;
    int percent = panel ? (light ? 5 : 7) : strong ? 40 : 15;
    int red = mix(towards, percent, 16);
    int green = mix(towards, percent, 8);
    if (depth == Depth.TRUE_COLOUR) {
      return "48;2;" + red + ";" + green + ";" + mix(towards, percent, 0);
    } else if (panel) {
      return "48;5;" + (232 + Math.min(23, Math.max(2, (green - 3) / 10))); // The nearest grey.
    } else if (tint == Tint.ADDED) {
      return "48;5;" + (light ? (strong ? 157 : 194) : (strong ? 28 : 22));
    }
    return "48;5;" + (light ? (strong ? 217 : 224) : (strong ? 124 : 52));
  }

  private int mix(int towards, int percent, int shift) {
    return (channel(background, shift) * (100 - percent) + channel(towards, shift) * percent) / 100;
  }

  private static int channel(int colour, int shift) {
    return (colour >> shift) & 0xff;
  }
}
