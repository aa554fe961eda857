package dev.lungo.platform.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OutlineTest {
  private static Parsers parsers;

  @BeforeAll
  static void open(@TempDir Path cache) {
    parsers = new Parsers(cache);
  }

  /** Each line is a source line; after ◆ come the depth, name and signature that it must yield. */
  static Stream<String> samples() {
    return Stream.of(
        """
        // A.java
        @Deprecated
        public class Cart<T> extends Base { ◆0 Cart: public class Cart<T> extends Base
          private int count = 1;
          Cart() {} ◆1 Cart: Cart()
          @Override public int total( ◆1 total: public int total(String 名, int b) throws E
              String 名, int b) throws E { class Local {} return 1; }
          enum Kind { A; ◆1 Kind: enum Kind
            void run() {} } ◆2 run: void run()
          record Item(int price) {} ◆1 Item: record Item(int price)
          interface Pay { ◆1 Pay: interface Pay
            void pay(); } ◆2 pay: void pay()
        }
        """,
        """
        // exported.h
        CJSON_PUBLIC(cJSON *) parse(const char *text); ◆0 parse: CJSON_PUBLIC(cJSON *) parse(const char *text)
        PyAPI_FUNC(int) size(void); ◆0 size: PyAPI_FUNC(int) size(void)
        """,
        """
        // a.kt
        data class Cart(val id: Int) : Base() { ◆0 Cart: data class Cart(val id: Int) : Base()
          val size: Int = 3 ◆1 size: val size: Int
          @Synchronized fun total(a: Int): Int = a ◆1 total: fun total(a: Int): Int
        }
        object Shop { ◆0 Shop: object Shop
          fun open() {} ◆1 open: fun open()
        }
        fun String.shout(): String { return this } ◆0 shout: fun String.shout(): String
        """,
        """
        # a.py
        class Cart(Base): ◆0 Cart: class Cart(Base)
            @property
            def total(self, a=1) -> int: ◆1 total: def total(self, a=1) -> int
                # A comment.
                def inner(): pass
        async def pay(cart): ◆0 pay: async def pay(cart)
            pass
        """,
        """
        // a.js
        export default class Cart extends Base { ◆0 Cart: class Cart extends Base
          async total({ a }) { const inner = () => 1; } ◆1 total: async total({ a })
        }
        function* items() {} ◆0 items: function* items()
        const pay = async (cart) => { }; ◆0 pay: pay = async (cart) =>
        const local = 3;
        export const RATES = { a: 1 }; ◆0 RATES: RATES
        exports.open = function (door) {}; ◆0 open: exports.open = function (door)
        module.exports = { close() {} }; ◆0 close: close()
        """,
        """
        // a.ts
        export interface Pay<T> { ◆0 Pay: interface Pay<T>
          pay(a: { b: T }): void; ◆1 pay: pay(a: { b: T }): void
        }
        type Id = string; ◆0 Id: type Id
        enum Kind { A } ◆0 Kind: enum Kind
        namespace Shop {
          export function open(a: number): void {} ◆0 open: function open(a: number): void
        }
        abstract class Cart { ◆0 Cart: abstract class Cart
          abstract total(): number; ◆1 total: abstract total(): number
        }
        """,
        """
        // a.tsx
        export const Cart = (p: Props) => <div>{p.a}</div>; ◆0 Cart: Cart = (p: Props) =>
        """,
        """
        // a.go
        package shop
        type Cart struct { ◆0 Cart: Cart struct
          n int
        }
        type Payer interface { ◆0 Payer: Payer interface
          Pay(a int) error ◆1 Pay: Pay(a int) error
        }
        func (c *Cart) Total() int { return 1 } ◆0 Total: func (c *Cart) Total() int
        func New() *Cart { return nil } ◆0 New: func New() *Cart
        """,
        """
        // a.rs
        #[derive(Debug)]
        pub struct Cart { n: u8 } ◆0 Cart: pub struct Cart
        pub trait Pay { ◆0 Pay: pub trait Pay
          fn pay(&self) -> u8; ◆1 pay: fn pay(&self) -> u8
        }
        impl<T> Pay for Cart<T> { ◆0 Cart: impl<T> Pay for Cart<T>
          fn pay(&self) -> u8 { 1 } ◆1 pay: fn pay(&self) -> u8
        }
        const MOST: u8 = 3; ◆0 MOST: const MOST: u8
        """,
        """
        // a.c
        #ifndef A
        #define TWICE(a) (2 * a) ◆0 TWICE: #define TWICE(a)
        struct cart { int n; }; ◆0 cart: struct cart
        typedef struct { int n; } item; ◆0 item: typedef struct {…} item
        struct cart *global;
        char *name(struct cart *c); ◆0 name: char *name(struct cart *c)
        static int total(void) { return 1; } ◆0 total: static int total(void)
        #endif
        """,
        """
        // a.cpp
        namespace shop {
        template <class T> class Cart : public Base { ◆0 Cart: class Cart : public Base
         public:
          const T &first() const; ◆1 first: const T &first() const
          int n;
        };
        int Shop::total(int a) { return a; } ◆0 total: int Shop::total(int a)
        }
        """,
        """
        // a.cs
        namespace Shop;
        [Serializable] public class Cart : IPay { ◆0 Cart: public class Cart : IPay
          public int Count { get; set; } ◆1 Count: public int Count
          public int Total(int a) => a; ◆1 Total: public int Total(int a)
        }
        public record Item(int Price); ◆0 Item: public record Item(int Price)
        """);
  }

  @ParameterizedTest
  @MethodSource("samples")
  void namesEachDeclarationAndNothingInsideABody(String sample) {
    List<String> lines = sample.lines().toList();
    List<String> expected =
        IntStream.range(0, lines.size())
            .filter(at -> lines.get(at).contains("◆"))
            .mapToObj(at -> (at + 1) + " " + lines.get(at).split("◆")[1])
            .toList();
    Grammar grammar = Grammar.ofFile(lines.get(0)).orElseThrow();
    assertThat(Outline.of(parsers, grammar, sample.replaceAll(" ◆.*", "")).orElseThrow())
        .map(one -> one.line() + " " + one.depth() + " " + one.name() + ": " + one.signature())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aLostBracketIsAnErrorInEveryLanguage(String sample) {
    Grammar grammar = Grammar.ofFile(sample.lines().findFirst().orElseThrow()).orElseThrow();
    String sound = sample.replaceAll(" ◆.*", "");
    int last = sound.lastIndexOf(')');
    String broken = sound.substring(0, last) + sound.substring(last + 1);
    assertThat(SyntaxErrors.broughtIn(parsers, grammar, "", sound)).isEmpty();
    assertThat(SyntaxErrors.broughtIn(parsers, grammar, sound, broken)).isNotEmpty();
    assertThat(SyntaxErrors.broughtIn(parsers, grammar, broken, "\n\n" + broken)).isEmpty();
  }

  @Test
  void deepNestingIsCutOff() {
    String deep = "class A {".repeat(5000) + "}".repeat(5000);
    assertThat(Outline.of(parsers, Grammar.JAVA, deep).orElseThrow()).hasSizeBetween(10, 40);
  }
}
