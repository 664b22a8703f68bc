//! The macros behind the op table.

/// An enum whose cases have fixed spellings. The case named after `absent` stands for a missing attribute.
macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident $(absent $absent:ident)? { $($(#[$case_doc:meta])* $case:ident = $text:literal,)+ })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$case_doc])* $case,)+ }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$case),+];

            pub fn name(self) -> &'static str {
                match self { $($name::$case => $text,)+ }
            }

            pub fn from_name(name: &str) -> Option<$name> {
                match name { $($text => Some($name::$case),)+ _ => None }
            }
        }

        impl $crate::attr::Plain for $name {
            const EXPECTED: &'static str = concat!("one of" $(, " ", $text)+);

            fn from_attr(attr: &$crate::Attr) -> Option<$name> {
                $name::from_name(attr.as_str()?)
            }

            fn to_attr(&self) -> $crate::Attr {
                $crate::Attr::Keyword(self.name().into())
            }

            $(fn absent() -> Option<$name> { Some($name::$absent) })?
        }
    )+};
}

/// Declares ops. An entry is `Struct = "name" (operands) { attributes }`, or for a family of ops
/// that differ only in name, `Struct[Kinds] (operands) { attributes }`, which adds a field `kind`.
/// A trailing `..` admits further operands.
macro_rules! ops {
    ($(
        $(#[$doc:meta])*
        $op:ident $(= $name:literal)? $([$kinds:ty])? ($($operand:ident),* $(; $more:tt)?)
        $({ $($(#[$field_doc:meta])* $field:ident: $type:ty),+ $(,)? })?;
    )+) => {$(
        ops!(@struct [$(#[$doc])*] $op [$($kinds)?] [$($($(#[$field_doc])* $field: $type,)+)?]);

        impl $crate::ops::Declared for $op {
            const OPERANDS: &[&str] = &[$(stringify!($operand)),*];
            const VARIADIC: bool = !stringify!($($more)?).is_empty();

            fn name(&self) -> &'static str {
                $($name)? $(<$kinds>::name(self.kind))?
            }

            fn names() -> Vec<&'static str> {
                $(vec![$name])? $(<$kinds>::ALL.iter().map(|kind| kind.name()).collect())?
            }

            fn read(_name: &str, _attrs: &$crate::Attrs) -> Result<$op, $crate::TypeError> {
                Ok($op {
                    $(kind: <$kinds>::from_name(_name).expect("the name chose this op"),)?
                    $($($field: _attrs.read(stringify!($field))?,)+)?
                })
            }

            fn write(&self, _attrs: &mut $crate::Attrs) {
                $($($crate::Field::write(&self.$field, stringify!($field), _attrs);)+)?
            }
        }

        impl $crate::Node<'_, $op> {
            ops!(@operands 0; $($operand)*);
        }
    )+};
    (@struct [$($doc:tt)*] $op:ident [] []) => {
        $($doc)*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $op;
    };
    (@struct [$($doc:tt)*] $op:ident [$($kinds:ty)?] [$($(#[$field_doc:meta])* $field:ident: $type:ty,)*]) => {
        $($doc)*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $op { $(pub kind: $kinds,)? $($(#[$field_doc])* pub $field: $type,)* }
    };
    (@operands $index:expr;) => {};
    (@operands $index:expr; $operand:ident $($rest:ident)*) => {
        pub fn $operand(self) -> $crate::Value {
            Self::operand(self, $index)
        }
        ops!(@operands $index + 1; $($rest)*);
    };
}

/// Joins declared ops into `Op`. Each struct is behind an `Arc`, so that an op is small and cheap to clone.
macro_rules! op_enum {
    (typed: $($op:ident)+; lite: $($variant:ident = $lite:ident)+;) => {
        op_enum!(@all $($op = $op)+ $($variant = lite::$lite)+);

        impl Op {
            /// Whether this is one of LiteRT's builtin operators.
            pub fn is_lite(&self) -> bool {
                matches!(self, $(Op::$variant(_))|+)
            }

            pub(crate) fn infer(&self, signature: &Signature) -> Result<Vec<Type>, TypeError> {
                match self {
                    $(Op::$op(op) => op.infer(signature),)+
                    _ => Ok(signature.declared.to_vec()),
                }
            }
        }
    };
    (@all $($variant:ident = $type:path)+) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Op { $($variant(Arc<$type>),)+ Opaque(Arc<Opaque>) }

        /// Which struct an op is, for indexing rules.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum OpTag { $($variant,)+ Opaque }

        $(op_enum!(@kind $variant $type);)+
        op_enum!(@kind Opaque Opaque);

        impl Op {
            pub fn tag(&self) -> OpTag {
                match self { $(Op::$variant(_) => OpTag::$variant,)+ Op::Opaque(_) => OpTag::Opaque }
            }

            /// With its dialect: `stablehlo.add`, `tfl.conv_2d`.
            pub fn name(&self) -> &str {
                match self { $(Op::$variant(op) => op.name(),)+ Op::Opaque(op) => &op.name }
            }

            pub fn attrs(&self) -> Attrs {
                let mut attrs = Attrs::default();
                match self { $(Op::$variant(op) => op.write(&mut attrs),)+ Op::Opaque(op) => attrs = op.attrs.clone() }
                attrs
            }

            /// The names of the fixed operands, and whether more may follow.
            pub fn operand_names(&self) -> (&'static [&'static str], bool) {
                match self { $(Op::$variant(_) => (<$type>::OPERANDS, <$type>::VARIADIC),)+ Op::Opaque(_) => (&[], true) }
            }

            fn readers() -> FxHashMap<&'static str, Reader> {
                let mut readers = FxHashMap::default();
                $(for name in <$type>::names() {
                    readers.insert(name, (|name, attrs| <$type>::read(name, attrs).map(Op::from)) as Reader);
                })+
                readers
            }
        }
    };
    (@kind $variant:ident $type:path) => {
        impl OpKind for $type {
            const TAG: Option<OpTag> = Some(OpTag::$variant);

            fn from_op(op: &Op) -> Option<&Self> {
                if let Op::$variant(op) = op { Some(op) } else { None }
            }
        }

        impl From<$type> for Op {
            fn from(op: $type) -> Op {
                Op::$variant(Arc::new(op))
            }
        }
    };
}
