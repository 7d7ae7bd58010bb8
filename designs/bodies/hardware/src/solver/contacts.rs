use bodies_facts::MAX_CONTACTS;
use sandgate_hdl::kit::*;

use crate::ports::*;

/// Holds a round's contacts. The engine puts each one's parts in turn, and the solver reads a whole one at once.
/// Numbers have 16 bits of fraction.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Contacts {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle at the start of each frame, to empty the list.
    pub start: Signal<In, Bit>,
    /// The numbers that the engine puts, which include the contacts' parts and its pick of a contact.
    pub put: PutIn,
    /// How many contacts the list holds.
    pub count: Signal<Out, Bits<10>>,
    /// High for one cycle to read a contact. `first` and `second` follow one cycle later, and the outputs after them
    /// two cycles later. All stay until the next read.
    pub read: Signal<In, Bit>,
    /// The place in the list of the contact to read or to write back.
    pub number: Signal<In, Bits<9>>,
    /// The low seven bits of the number of the first body's record.
    pub first: Signal<Out, Bits<7>>,
    /// The same for the second body.
    pub second: Signal<Out, Bits<7>>,
    /// The first body's share of each change in speed. It is 0 if that body is fixed, and 1 if the other is.
    pub share: Signal<Out, Bits<17>>,
    /// The x part of the contact's unit normal, which points from the first body to the second.
    pub normal_x: Signal<Out, Signed<18>>,
    /// Its y part.
    pub normal_y: Signal<Out, Signed<18>>,
    /// How much each body's spin moves each row, in 18 bits each. From the top down, they are the first body's and the
    /// second's, for the first point, the second point and the tangent.
    pub levers: Signal<Out, Bits<108>>,
    /// Each row's effective mass, in the same order. Each is a share of the two bodies' reduced mass.
    pub masses: Signal<Out, Bits<54>>,
    /// How much less impulse each point needs for each unit that the other gets, with the first point's on top.
    pub couplings: Signal<Out, Bits<36>>,
    /// The first point's effective mass while the second keeps its speed.
    pub paired_mass: Signal<Out, Bits<24>>,
    /// Each point's gap at the start of the round, in pixels, with the first point's on top. It is negative in an overlap.
    pub gaps: Signal<Out, Bits<48>>,
    /// High if the contact has been switched off.
    pub is_buried: Signal<Out, Bit>,
    /// Each point's impulse along the normal so far, with the first point's lowest.
    pub normal_impulses: Signal<Out, Bits<44>>,
    /// The impulse along the tangent so far.
    pub tangent_impulse: Signal<Out, Signed<24>>,
    /// High for one cycle to store the two inputs below in the contact at `number`.
    pub write_back: Signal<In, Bit>,
    /// The new impulses along the normal.
    pub new_normals: Signal<In, Bits<44>>,
    /// The new impulse along the tangent.
    pub new_tangent: Signal<In, Signed<24>>,
    sides: Ram<14, 9>,
    factors: Ram<252, 9>,
    wides: Ram<72, 9>,
    impulses: Ram<69, 9>,
    /// What was read, a cycle later.
    factor: Scratch<Bits<252>>,
    wide: Scratch<Bits<72>>,
    impulse: Scratch<Bits<69>>,
    has_read: Scratch<Bit>,
    added: Reg<Bits<10>>,
    /// This register and those after it gather the next contact's parts as the engine puts them.
    next_sides: Scratch<Bits<14>>,
    next_factors: Scratch<Bits<252>>,
    next_wides: Scratch<Bits<72>>,
    next_impulses: Scratch<Bits<72>>,
    picks: Signal<Local, Bit>,
    adds: Signal<Local, Bit>,
}
module!(Contacts as "Contact_List", PUT_ROUND, PUT_SIDE, PUT_FACTOR, PUT_WIDE, PUT_IMPULSE, PUT_CONTACT_DONE, PUT_BURY,
    PUT_PICK_CONTACT);

impl Contacts {
    pub fn new() -> Self {
        Self {
            sides: Ram::new("SideRAM", "Each contact's two bodies.", MAX_CONTACTS).scratch(),
            factors: Ram::new(
                "FactorRAM",
                "Each contact's share, normal, levers, masses and couplings.",
                MAX_CONTACTS,
            )
            .scratch(),
            wides: Ram::new("GapRAM", "Each contact's two gaps and its paired mass.", MAX_CONTACTS).scratch(),
            impulses: Ram::new(
                "ImpulseRAM",
                "Each contact's impulses, and whether it is buried.",
                MAX_CONTACTS,
            )
            .scratch(),
            ..Self::default()
        }
    }
}

impl Logic for Contacts {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, sides, factors, wides, impulses);
        self.count.next = self.added.q.val();
        self.first.next = self.sides.data.val().get_bits::<7>(7);
        self.second.next = self.sides.data.val().get_bits::<7>(0);
        self.share.next = self.factor.q.val().get_bits::<17>(234);
        self.normal_x.next = signed_cast(self.factor.q.val().get_bits::<18>(216));
        self.normal_y.next = signed_cast(self.factor.q.val().get_bits::<18>(198));
        self.levers.next = self.factor.q.val().get_bits::<108>(90);
        self.masses.next = self.factor.q.val().get_bits::<54>(36);
        self.couplings.next = self.factor.q.val().get_bits::<36>(0);
        self.gaps.next = self.wide.q.val().get_bits::<48>(24);
        self.paired_mass.next = self.wide.q.val().get_bits::<24>(0);
        self.normal_impulses.next = self.impulse.q.val().get_bits::<44>(0);
        self.tangent_impulse.next = signed_cast(self.impulse.q.val().get_bits::<24>(44));
        self.is_buried.next = self.impulse.q.val().get_bit(68);

        self.picks.next = self.put.port.val() == PUT_PICK_CONTACT;
        self.adds.next = self.put.port.val() == PUT_CONTACT_DONE;
        self.sides.read.next = self.read.val();
        self.sides.read_address.next = self.number.val();
        self.sides.write.next = self.adds.val();
        self.sides.write_address.next = self.added.q.val().get_bits::<9>(0);
        self.sides.write_data.next = self.next_sides.q.val();
        self.factors.read.next = self.read.val();
        self.factors.read_address.next = self.number.val();
        self.factors.write.next = self.adds.val();
        self.factors.write_address.next = self.added.q.val().get_bits::<9>(0);
        self.factors.write_data.next = self.next_factors.q.val();
        self.wides.read.next = self.read.val();
        self.wides.read_address.next = self.number.val();
        self.wides.write.next = self.adds.val();
        self.wides.write_address.next = self.added.q.val().get_bits::<9>(0);
        self.wides.write_data.next = self.next_wides.q.val();

        self.impulses.read.next = self.read.val() || self.picks.val();
        self.impulses.read_address.next = self.number.val();
        if self.picks.val() {
            self.impulses.read_address.next = self.put.value.val().get_bits::<9>(20);
        }
        self.impulses.write.next =
            self.adds.val() || self.write_back.val() || self.put.port.val() == PUT_BURY;
        if self.write_back.val() {
            self.impulses.write_address.next = self.number.val();
            self.impulses.write_data.next = bit_cast::<69, 24>(unsigned_cast(self.new_tangent.val())) << 44
                | bit_cast::<69, 44>(self.new_normals.val());
        } else if self.adds.val() {
            self.impulses.write_address.next = self.added.q.val().get_bits::<9>(0);
            self.impulses.write_data.next = bit_cast::<69, 24>(self.next_impulses.q.val().get_bits::<24>(0))
                << 44
                | bit_cast::<69, 22>(self.next_impulses.q.val().get_bits::<22>(24)) << 22
                | bit_cast::<69, 22>(self.next_impulses.q.val().get_bits::<22>(48));
        } else {
            self.impulses.write_address.next = self.put.value.val().get_bits::<9>(20);
            self.impulses.write_data.next = bit_cast::<69, 1>(bits::<1>(1)) << 68;
        }

        self.has_read.d.next = self.read.val() || self.picks.val();
        if self.has_read.q.val() {
            self.factor.d.next = self.factors.data.val();
            self.wide.d.next = self.wides.data.val();
            self.impulse.d.next = self.impulses.data.val();
        }
        if self.start.val() || self.put.port.val() == PUT_ROUND {
            self.added.d.next = 0.into();
        } else if self.adds.val() {
            self.added.d.next = self.added.q.val() + 1;
        }
        if self.put.port.val() == PUT_SIDE {
            self.next_sides.d.next =
                self.next_sides.q.val() << 7 | bit_cast::<14, 7>(self.put.value.val().get_bits::<7>(21));
        } else if self.put.port.val() == PUT_FACTOR {
            self.next_factors.d.next =
                self.next_factors.q.val() << 18 | bit_cast::<252, 18>(self.put.value.val().get_bits::<18>(0));
        } else if self.put.port.val() == PUT_WIDE {
            self.next_wides.d.next =
                self.next_wides.q.val() << 24 | bit_cast::<72, 24>(self.put.value.val().get_bits::<24>(0));
        } else if self.put.port.val() == PUT_IMPULSE {
            self.next_impulses.d.next =
                self.next_impulses.q.val() << 24 | bit_cast::<72, 24>(self.put.value.val().get_bits::<24>(0));
        }
    }
}
