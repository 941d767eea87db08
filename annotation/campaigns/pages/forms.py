from typing import Any

from django import forms

from annotation.campaigns.api.serializers import SETTINGS
from annotation.campaigns.models import Campaign
from annotation.campaigns.shapes import SHAPES


class LinkField(forms.URLField):
    def __init__(self, **options: Any) -> None:
        super().__init__(assume_scheme="https", **options)


class CampaignForm(forms.ModelForm):
    shapes = forms.MultipleChoiceField(
        choices=[(name, name.replace("-", " ")) for name in SHAPES], widget=forms.CheckboxSelectMultiple, required=False
    )

    class Meta:
        model = Campaign
        fields = SETTINGS
        field_classes = {"return_url": LinkField}
        widgets = {
            "kind": forms.RadioSelect,
            "access": forms.RadioSelect,
            "instructions": forms.Textarea({"rows": 4}),
            "consent": forms.Textarea({"rows": 4}),
            # A browser's own check would refuse a link typed without "https://".
            "return_url": forms.TextInput({"inputmode": "url"}),
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **options})
        self.fields["kind"].disabled = not self.instance._state.adding and self.instance.tasks.exists()
        # The page sends back what it was loaded with, so `changed_data` is what this person changed, and a tab
        # that has been open for long does not undo what was saved since.
        for field in self.fields.values():
            field.show_hidden_initial = True

    def shapes_as_loaded(self) -> str:
        """The template draws that field's boxes itself, which leaves this out."""
        return self["shapes"].as_hidden(only_initial=True)
